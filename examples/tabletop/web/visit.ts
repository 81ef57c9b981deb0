import type { User } from '../shared/views.ts';

/** Who is signed in. Signing in or out loads a new page, so this never changes. */
export const visit: { user?: User; bridgePorts?: number[] } = await (await fetch('/api/visit')).json();
