import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { TabwireOptions } from '../types.ts';
import type { Strings } from './strings.ts';

export const Options = createContext<TabwireOptions>({ app: '' });

/** Counts the host's moves. Each one takes dialogs and popovers out of the top layer. */
export const Moves = createContext(0);

/** The given wording, with the app's replacements. */
export function useWording<Part extends Partial<Strings>>(part: Part): Part {
  const replacements = Object.entries(useContext(Options).strings ?? {});
  return { ...part, ...Object.fromEntries(replacements.filter(([, value]) => value !== undefined)) };
}
