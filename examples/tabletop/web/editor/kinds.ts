import { CircleDot, Dice5, Grid3x3, Layers, type LucideIcon, RectangleVertical } from 'lucide-react';
import type { Kind } from '../../shared/game.ts';

export const kindLooks: Record<Kind, { label: string; icon: LucideIcon }> = {
  board: { label: 'Board', icon: Grid3x3 },
  deck: { label: 'Deck', icon: Layers },
  card: { label: 'Card', icon: RectangleVertical },
  die: { label: 'Die', icon: Dice5 },
  token: { label: 'Token', icon: CircleDot },
};
