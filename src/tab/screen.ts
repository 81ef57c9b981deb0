// Decides when to draw, and tells the app when the public state has changed.
import { type Cancel, systemClock } from '../protocol/clock.ts';
import type { App } from './create.ts';
import { mountInterface } from './ui/mount.tsx';
import type { Actions, View } from './view.ts';

/** Calls may come by the thousand each second, and nobody reads faster than this. */
const activityMs = 100;

export class Screen {
  readonly #app: App;
  readonly #draw: (view: View) => void;
  readonly #view: () => View;
  #published = JSON.stringify({ status: 'unpaired' });
  #due = false;
  #cancelLater: Cancel | undefined;

  constructor(app: App, actions: Actions, view: () => View) {
    this.#app = app;
    this.#view = view;
    this.#draw = mountInterface({ options: app.options, actions });
  }

  /** Draws in this tick, with no timer, so that it also happens at once in a hidden tab. */
  update(): void {
    if (this.#due) return;
    this.#due = true;
    systemClock.soon(() => {
      this.#due = false;
      const view = this.#view();
      this.#draw(view);
      const state = JSON.stringify(view.state);
      if (state === this.#published) return;
      this.#published = state;
      // A copy, so that the app cannot change what the person chose by writing to it.
      this.#app.publish(JSON.parse(state));
    });
  }

  updateSoon(): void {
    this.#cancelLater ??= systemClock.after(activityMs, () => {
      this.#cancelLater = undefined;
      this.update();
    });
  }
}
