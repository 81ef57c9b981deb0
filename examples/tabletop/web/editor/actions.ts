// The editor's actions that are more than one command. Buttons and tools both call these.
import { strToU8, zipSync } from 'fflate';
import { type Game, inOrder } from '../../shared/game.ts';
import { limits } from '../../shared/limits.ts';
import { invalid } from '../../shared/refusal.ts';
import type { EditorView } from '../../shared/views.ts';
import { agent } from '../agent.ts';
import { imageUrl } from '../pieces/face.tsx';
import type { Room } from '../room.ts';
import { navigate } from '../router.ts';

export type EditorRoom = Room<EditorView>;

/** Redrawing takes any format that the browser reads, shrinks photos and leaves their metadata behind. */
export async function importImage(room: EditorRoom, file: File) {
  if (file.size > limits.imageFileBytes) {
    invalid(`${file.name} is over ${limits.imageFileBytes / 1e6} MB. Choose a smaller image.`);
  }
  const image = new Image();
  image.src = URL.createObjectURL(file);
  // Not decode(), which waits for a frame that a hidden tab never draws.
  await new Promise((settled) => Object.assign(image, { onload: settled, onerror: settled }));
  URL.revokeObjectURL(image.src);
  if (!image.naturalWidth)
    invalid(`${file.name} is not an image that this browser reads. Use PNG, JPEG or SVG.`);

  const fit = limits.imagePixels / Math.max(image.naturalWidth, image.naturalHeight);
  const scale = file.type === 'image/svg+xml' ? fit : Math.min(fit, 1);
  const canvas = document.createElement('canvas');
  canvas.width = Math.max(1, image.naturalWidth * scale);
  canvas.height = Math.max(1, image.naturalHeight * scale);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  // A browser that cannot write WebP gives PNG.
  const [header, data = ''] = canvas.toDataURL('image/webp', 0.9).split(',');
  const type = header?.includes('webp') ? 'image/webp' : 'image/png';
  return room.call('image_import', { name: file.name.trim().slice(0, limits.name) || 'Image', type, data });
}

export async function exportProject({ game, images }: EditorView) {
  const project = { format: 1, ...game, entities: inOrder(game.entities), images };
  const files: Record<string, Uint8Array> = { 'project.json': strToU8(JSON.stringify(project, null, 2)) };
  for (const { id, name } of images) {
    const response = await fetch(imageUrl(id));
    if (!response.ok) throw new Error(`The image ${name} could not be fetched. Try again.`);
    const blob = await response.blob();
    files[`images/${id}.${blob.type.replace('image/', '')}`] = new Uint8Array(await blob.arrayBuffer());
  }
  const name = game.name.match(/[\p{L}\p{N}]+/gu)?.join('-') ?? 'project';
  return new File([zipSync(files)], `${name}.zip`, { type: 'application/zip' });
}

export async function startPlaytest(room: EditorRoom) {
  const { table } = await room.call('playtest_start', {});
  const url = `${location.origin}/table/${table}`;
  return { table, url, tab: agent.openTab(url) };
}

export async function deleteProject(room: EditorRoom) {
  await room.call('project_delete', {});
  await navigate('/play');
}

// The app's own dialogs and Tabwire's questions say the same.
export const publishWarning = ({ name }: Game) =>
  `Publish “${name}” as it is now. Everyone with an account can then find and play it.`;
export const deleteWarning = ({ name }: Game) =>
  `Delete “${name}” with its versions, its published game and its tables. This cannot be undone.`;
