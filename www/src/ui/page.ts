import { property } from 'lit/decorators.js';

import { Part } from './part.ts';
import type { Session } from './session.ts';
import type { Workspace } from './workspace.ts';

/** A view of the whole workspace. That changes in place, so this renders whenever the element does. */
export class Page extends Part {
  @property({ attribute: false }) session!: Session;
  @property({ attribute: false, hasChanged: () => true }) workspace!: Workspace;
}
