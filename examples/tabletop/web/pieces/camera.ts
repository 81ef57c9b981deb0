import type { Entity } from '../../shared/game.ts';
import { type Bounds, boundsOf, boxOf, overlap, type Point } from '../../shared/geometry.ts';

/** Where the world's origin is on the screen, and how large the world is drawn. */
export interface Camera extends Point {
  zoom: number;
}

interface Size {
  width: number;
  height: number;
}

const clamp = (zoom: number, most: number) => Math.min(Math.max(zoom, 0.03), most);

export function fitCamera(pieces: Entity[], { width, height }: Size): Camera {
  const { left, top, right, bottom } = boundsOf(pieces);
  const margin = Math.min(width, height) * 0.18;
  const zoom = clamp(
    Math.min((width - margin) / (right - left || 1), (height - margin) / (bottom - top || 1)),
    1.1,
  );
  return centreOn({ left, top, right, bottom }, zoom, { width, height });
}

export function isInView({ x, y, zoom }: Camera, { width, height }: Size) {
  const view = { left: -x / zoom, top: -y / zoom, right: (width - x) / zoom, bottom: (height - y) / zoom };
  return (piece: Entity) => overlap(view, boxOf(piece));
}

/** Centres on a piece, unless some of it is in view already. */
export const reveal = (camera: Camera, piece: Entity, size: Size): Camera =>
  isInView(camera, size)(piece) ? camera : centreOn(boxOf(piece), camera.zoom, size);

const centreOn = ({ left, top, right, bottom }: Bounds, zoom: number, { width, height }: Size): Camera => ({
  zoom,
  x: (width - (left + right) * zoom) / 2,
  y: (height - (top + bottom) * zoom) / 2,
});

/** Zooms so that what lies under `focus` stays there. */
export function zoomCamera(camera: Camera, factor: number, focus: Point): Camera {
  const zoom = clamp(camera.zoom * factor, 3);
  const ratio = zoom / camera.zoom;
  return { zoom, x: focus.x - (focus.x - camera.x) * ratio, y: focus.y - (focus.y - camera.y) * ratio };
}
