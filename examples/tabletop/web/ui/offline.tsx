import type { Link } from '../room.ts';

export function Offline({ link }: { link: Link }) {
  if (link.is !== 'reconnecting') return null;
  return (
    <p className="banner" role="alert">
      The server is out of reach. Reconnecting…
    </p>
  );
}
