// All of the interface's wording. Each part has its own file, so that it loads with the code that shows it.
import type { chipWording } from './wording/chip.ts';
import type { dialogWording } from './wording/dialog.ts';
import type { problemWording } from './wording/problems.ts';
import type { settingsWording } from './wording/settings.ts';

export type Strings = typeof chipWording &
  typeof dialogWording &
  typeof problemWording &
  typeof settingsWording;
