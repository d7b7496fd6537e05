import { property } from 'lit/decorators.js';

import { Part } from './part.ts';
import type { Session } from './session.ts';
import type { Workspace } from './workspace.ts';

/** A page that loads on demand. It renders whenever the element does, since both of these change in place. */
export class Page extends Part {
  @property({ attribute: false }) session!: Session;
  @property({ attribute: false, hasChanged: () => true }) workspace!: Workspace;
}
