import { Refusal } from '../../refusal.ts';
import { sleep } from '../../worker/tasks.ts';

/** Undefined while it is being worked out. */
export type Outcome<T> = T | Refusal | undefined;

/** A value that is worked out from inputs when it is read, and is never given for other inputs. */
export class Derived<T> {
  readonly #onChange: () => void;
  #inputs: unknown[] | undefined;
  #outcome: Outcome<T>;
  #work = new AbortController();

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** `pauseMs` lets typing finish before a change starts the work again. */
  from(inputs: unknown[], derive: (signal: AbortSignal) => Promise<T>, pauseMs = 0): Outcome<T> {
    const last = this.#inputs;
    if (last?.length === inputs.length && last.every((it, index) => it === inputs[index]))
      return this.#outcome;
    this.#work.abort();
    const { signal } = (this.#work = new AbortController());
    [this.#inputs, this.#outcome] = [inputs, undefined];
    void sleep(last ? pauseMs : 0)
      .then(() => derive(signal))
      .catch((error: unknown) => Refusal.from(error))
      .then((outcome) => {
        if (signal.aborted) return;
        this.#outcome = outcome;
        this.#onChange();
      });
    return undefined;
  }
}

export function valueOf<T>(outcome: Outcome<T>): T | undefined {
  return outcome instanceof Refusal ? undefined : outcome;
}
