import type { PointerEvent as ReactPointerEvent } from 'react';
import type { Point } from '../../shared/geometry.ts';

/** A press that strays less than this is still a click. */
const slackPixels = 4;

interface Drag {
  /** `by` is in screen pixels from where the press began. */
  move(by: Point): void;
  /** `by` is undefined if the press was a click. */
  end(by: Point | undefined): void;
  cancel(): void;
}

/** Follows the pointer from this press until it is released. */
export function followDrag(press: ReactPointerEvent<HTMLElement>, drag: Drag) {
  if (press.button !== 0 || !press.isPrimary) return;
  press.stopPropagation();
  const element = press.currentTarget;
  const listening = new AbortController();
  const on = (type: 'pointermove' | 'pointerup' | 'pointercancel', listener: (event: PointerEvent) => void) =>
    element.addEventListener(type, listener, { signal: listening.signal });
  let by: Point | undefined;

  element.setPointerCapture(press.pointerId);
  on('pointermove', ({ clientX, clientY }) => {
    const offset = { x: clientX - press.clientX, y: clientY - press.clientY };
    if (!by && Math.hypot(offset.x, offset.y) < slackPixels) return;
    by = offset;
    drag.move(by);
  });
  on('pointerup', () => {
    listening.abort();
    drag.end(by);
  });
  on('pointercancel', () => {
    listening.abort();
    drag.cancel();
  });
}
