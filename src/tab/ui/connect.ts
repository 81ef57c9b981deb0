// The part of the interface that only a tab about to connect needs. A resumed tab never loads it.

import connect from './styles/connect.css';
import form from './styles/form.css';

export { ConnectDialog } from './dialog.tsx';
export { InvitationCard } from './invitation.tsx';
export const styles = form + connect;
