import { startTabletop } from './app.ts';
import { nextSteps } from './next-steps.ts';
import { readSettings } from './settings.ts';

try {
  console.log(nextSteps(await startTabletop(readSettings(process.env))));
} catch (error) {
  const { code, message } = error as NodeJS.ErrnoException;
  const cause =
    code === 'EADDRINUSE' ? 'Its port is taken. Choose another, as in PORT=3001 npm start.' : message;
  console.error(`Tabletop could not start. ${cause}`);
  process.exit(1);
}
