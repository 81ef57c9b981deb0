// A panel's real pixels, from the browser's own capture of this tab, restricted to that element.
import { systemClock } from '../../protocol/clock.ts';
import type { App } from '../create.ts';
import { documentIn, drawnChildren, isElement, isPrivate, lineage, maskColour } from './private.ts';
import { canvasColour, isClear } from './redraw.ts';

declare const RestrictionTarget: { fromElement(element: Element): Promise<unknown> };

interface Share {
  track: MediaStreamTrack & { restrictTo(target: unknown): Promise<void> };
  restrictedTo?: Element | undefined;
}

/** Says why there is no exact picture. */
export class NotExact extends Error {}

/** Short enough for the call to answer by itself. A later yes serves the next call. */
const promptMs = 30_000;
const frameMs = 5000;

/** One for each stretch of consent, so that the person is asked once, and a no stands. */
let sharing: Promise<Share> | undefined;
let queue: Promise<unknown> = Promise.resolve();

export const mayCapture = ({ state }: App): boolean =>
  state.status !== 'unpaired' && state.consent.exactCapture && !state.paused;

function within<Value>(ms: number, signal: AbortSignal, late: string, work: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    signal.addEventListener('abort', () => reject(signal.reason));
    const cancel = systemClock.after(ms, () => reject(new NotExact(late)));
    work.then(resolve, reject).finally(cancel);
  });
}

function startSharing(app: App): Promise<Share> {
  const asked = navigator.mediaDevices
    .getDisplayMedia({
      video: true,
      preferCurrentTab: true,
      surfaceSwitching: 'exclude',
    } as DisplayMediaStreamOptions)
    .then(
      (stream) => ({ track: stream.getVideoTracks()[0] as Share['track'] }),
      (error) => {
        if (error.name === 'NotAllowedError') throw new NotExact('sharing this tab was refused');
        release();
        throw new NotExact(`the browser could not share this tab (${error.message})`);
      },
    );
  const agentOf = ({ state }: App) => mayCapture(app) && 'agent' in state && state.agent;
  const agent = agentOf(app);
  const follow = () => agentOf(app) === agent || release();
  function release(): void {
    app.listeners.delete(follow);
    if (sharing === asked) sharing = undefined;
    asked.then(({ track }) => track.stop()).catch(() => {});
  }
  app.listeners.add(follow);
  return asked;
}

/** The outermost elements to hide. A frame that this page cannot look into may hold anything. */
function secretsIn(element: Element): Element[] {
  if (isPrivate(element)) return boxesOf(element);
  if (element.matches('iframe, frame, object, embed')) {
    const inner = documentIn(element)?.documentElement;
    return inner && secretsIn(inner).length === 0 ? [] : [element];
  }
  return drawnChildren(element).filter(isElement).flatMap(secretsIn);
}

/** Opacity does nothing to an element that has no box of its own, so its text is hidden with its parent. */
function boxesOf(element: Element): Element[] {
  if (getComputedStyle(element).display !== 'contents') return [element];
  if (element.localName === 'tabwire-ui') return drawnChildren(element).filter(isElement);
  return lineage(element)
    .filter((each) => getComputedStyle(each).display !== 'contents')
    .slice(0, 1);
}

const nextFrame = () => new Promise<number>((resolve) => requestAnimationFrame(resolve));

/** A new consumer is first handed the last frame, however old it is. */
async function freshFrame(video: HTMLVideoElement): Promise<void> {
  await video.play();
  for (let count = 0; count < 3; count++) await nextFrame();
  const since = performance.now();
  for (let captured = 0; captured < since; ) {
    captured = await new Promise((resolve) =>
      video.requestVideoFrameCallback((_now, { captureTime = 0 }) => resolve(captureTime)),
    );
  }
}

function paint(video: HTMLVideoElement, panel: Element, secrets: Element[]): HTMLCanvasElement {
  const { left, top, width, height } = panel.getBoundingClientRect();
  const canvas = document.createElement('canvas');
  canvas.width = video.videoWidth;
  canvas.height = video.videoHeight;
  const scale = canvas.width / width;
  // Video frames have even sides.
  if (Math.abs(height * scale - canvas.height) > 2 + (2 * height) / width) {
    throw new NotExact('the browser shared only a part of the panel');
  }
  const pen = canvas.getContext('2d');
  if (!pen) throw new Error('The browser gave no canvas.');
  pen.drawImage(video, 0, 0);
  pen.fillStyle = maskColour;
  pen.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
  for (const rect of secrets.flatMap((secret) => [...secret.getClientRects()])) {
    pen.fillRect(rect.x - 1, rect.y - 1, rect.width + 2, rect.height + 2);
  }
  return canvas;
}

async function grab(share: Share, panel: Element, signal: AbortSignal): Promise<HTMLCanvasElement> {
  const secrets = secretsIn(panel);
  const backed = lineage(panel).find((each) => !isClear(getComputedStyle(each)));
  const backgroundColor = backed
    ? getComputedStyle(backed).backgroundColor
    : canvasColour(document.documentElement);
  const forNow = { duration: 100, iterations: Number.POSITIVE_INFINITY };
  // Animations change the page without touching its elements. This one makes the panel a stacking context,
  // as restriction demands, keeps frames coming, and fills what would be captured as black.
  const animations = [
    panel.animate({ opacity: [0.999, 0.998], backgroundColor: [backgroundColor, backgroundColor] }, forNow),
    ...secrets.map((secret) => secret.animate({ opacity: [0, 0] }, forNow)),
  ];
  const video = Object.assign(document.createElement('video'), { muted: true });
  const noFrame = 'the browser gave no picture of the panel';
  try {
    // A track that nothing consumes makes no frames, and a restriction resolves only with a frame.
    video.srcObject = new MediaStream([share.track]);
    if (share.restrictedTo !== panel) {
      share.restrictedTo = undefined;
      const target = await RestrictionTarget.fromElement(panel);
      const restricted = share.track.restrictTo(target).catch(() => {
        share.track.stop();
        throw new NotExact('the person shared something other than this tab');
      });
      await within(frameMs, signal, noFrame, restricted);
      share.restrictedTo = panel;
    }
    await within(frameMs, signal, noFrame, freshFrame(video));
    if (
      secretsIn(panel).some((secret) => !secrets.includes(secret) || getComputedStyle(secret).opacity !== '0')
    ) {
      throw new NotExact('a private part of the panel could not be hidden');
    }
    return paint(video, panel, secrets);
  } finally {
    video.srcObject = null;
    for (const animation of animations) animation.cancel();
  }
}

/** Rejects with `NotExact` when a redrawn picture must do. */
export async function capture(app: App, panel: Element, signal: AbortSignal): Promise<HTMLCanvasElement> {
  if (!('RestrictionTarget' in globalThis)) throw new NotExact('this browser cannot capture one element');
  if (document.hidden) throw new NotExact('the tab is hidden');
  const { left, top, right, bottom } = panel.getBoundingClientRect();
  if (left < -1 || top < -1 || right > innerWidth + 1 || bottom > innerHeight + 1) {
    throw new NotExact('a part of the panel is outside the window');
  }
  sharing ??= startSharing(app);
  const share = await within(promptMs, signal, "the person has not answered the browser's question", sharing);
  // The track shows one panel at a time.
  const turn = queue.then(() => {
    if (share.track.readyState === 'ended') throw new NotExact('the sharing of this tab was stopped');
    return grab(share, panel, signal);
  });
  queue = turn.catch(() => {});
  return turn;
}
