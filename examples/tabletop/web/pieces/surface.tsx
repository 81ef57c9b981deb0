// The pannable, zoomable plane on which the editor and the table both lay their pieces.
import { Maximize, Minus, Plus } from 'lucide-react';
import { type PointerEvent, type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import type { Point } from '../../shared/geometry.ts';
import type { Piece } from '../../shared/views.ts';
import { Button } from '../ui/button.tsx';
import { type Camera, fitCamera, isInView, reveal, zoomCamera } from './camera.ts';
import { followDrag } from './drag.ts';
import { type Handling, Placed } from './placed.tsx';

interface Props {
  look: 'paper' | 'felt';
  pieces: Piece[];
  selected?: string;
  movable(piece: Piece): boolean;
  /** Without a piece, the press was on the background. */
  onPress(piece: Piece | undefined): void;
  onMove(piece: Piece, to: Point): Promise<unknown>;
  children?: ReactNode;
}

/** Of more pieces than this, only those in view are drawn, and from afar only as plain shapes. */
const crowd = 200;
const legibleZoom = 0.3;

export function Surface({ look, pieces, selected, movable, onPress, onMove, children }: Props) {
  const [frame, size] = useSize();
  // The camera keeps everything in view until the person pans, zooms or moves something.
  const [chosen, choose] = useState<Camera>();
  const camera = chosen ?? fitCamera(pieces, size);

  const [revealed, setRevealed] = useState(selected);
  if (selected !== revealed) {
    setRevealed(selected);
    const piece = pieces.find(({ id }) => id === selected);
    if (chosen && piece) choose(reveal(chosen, piece, size));
  }

  const latest = useRef({ camera, onPress, onMove });
  useLayoutEffect(() => {
    latest.current = { camera, onPress, onMove };
  });
  const [handling] = useState<Handling>({
    zoom: () => latest.current.camera.zoom,
    holdCamera: () => choose(latest.current.camera),
    press: (piece) => latest.current.onPress(piece),
    move: (piece, to) => latest.current.onMove(piece, to),
  });

  const drawn = pieces.length > crowd ? pieces.filter(isInView(camera, size)) : pieces;
  const plain = drawn.length > crowd && camera.zoom < legibleZoom;

  function pan(event: PointerEvent<HTMLElement>) {
    const id = (event.target as Element).closest<HTMLElement>('[data-piece]')?.dataset.piece;
    followDrag(event, {
      move: (by) => choose({ ...camera, x: camera.x + by.x, y: camera.y + by.y }),
      end: (by) => by || onPress(pieces.find((piece) => piece.id === id)),
      cancel: () => choose(chosen),
    });
  }

  const zoom = (factor: number, focus = { x: size.width / 2, y: size.height / 2 }) =>
    choose((now) => zoomCamera(now ?? camera, factor, focus));

  return (
    <section className={`surface ${look}`} aria-label="Playing surface">
      <div
        ref={frame}
        className="frame"
        onPointerDown={pan}
        onWheel={({ deltaY, clientX, clientY, currentTarget }) => {
          const { left, top } = currentTarget.getBoundingClientRect();
          zoom(2 ** (-deltaY / 400), { x: clientX - left, y: clientY - top });
        }}
      >
        <div className="world" style={{ translate: `${camera.x}px ${camera.y}px`, scale: camera.zoom }}>
          {drawn.map((piece) => (
            <Placed
              key={piece.id}
              piece={piece}
              plain={plain}
              selected={piece.id === selected}
              movable={movable(piece)}
              handling={handling}
            />
          ))}
        </div>
      </div>
      <div className="toolbar zoom">
        <Button label="Zoom out" icon={Minus} look="quiet" compact="always" onClick={() => zoom(0.8)} />
        <Button label="Zoom in" icon={Plus} look="quiet" compact="always" onClick={() => zoom(1.25)} />
        <Button
          label="Show all"
          icon={Maximize}
          look="quiet"
          compact="always"
          onClick={() => choose(undefined)}
        />
      </div>
      {children}
    </section>
  );
}

function useSize() {
  const ref = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current as HTMLElement;
    const measure = () => setSize({ width: element.clientWidth, height: element.clientHeight });
    // Observers rest in a hidden tab, of which an agent may still take a screenshot.
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, size] as const;
}
