import { Header } from './header.tsx';

export function DeadEnd({ reason }: { reason: string }) {
  return (
    <>
      <Header page="Not here" />
      <main className="dead-end">
        <h1>Nothing on this table</h1>
        <p>{reason}</p>
        <a href="/play" className="button" data-look="primary">
          Back to the lobby
        </a>
      </main>
    </>
  );
}
