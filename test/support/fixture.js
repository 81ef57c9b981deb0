// The tools of the test page. Whatever runs is noted in sessionStorage, so that a reload does not hide it.
export function addFixtureTools(agent) {
  const note = (entry) => sessionStorage.setItem('ran', JSON.stringify([...window.ran(), entry]));
  const text = { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] };
  const tool = (name, effect, rest) =>
    agent.tool({ name, effect, description: `The ${name} tool.`, ...rest });
  const held =
    (name) =>
    (input, { signal }) => {
      note(`${name} ${input.text}`);
      signal.addEventListener('abort', () => note(`aborted ${input.text}`));
      return new Promise((resolve) => {
        if (sessionStorage.getItem('released')) resolve(`finished ${input.text}`);
        addEventListener('release', () => resolve(`finished ${input.text}`));
      });
    };

  window.ran = () => JSON.parse(sessionStorage.getItem('ran') ?? '[]');
  window.release = () => dispatchEvent(new Event('release'));

  tool('echo', 'read', { input: text, run: (input) => input.text });
  tool('where', 'read', { diagnostic: true, run: () => location.pathname });
  tool('hold_read', 'read', { input: text, run: held('hold_read') });
  tool('hold', 'write', { input: text, run: held('hold') });
  tool('add', 'write', { input: text, scope: 'write', run: (input) => note(`add ${input.text}`) ?? 'added' });
  tool('wipe', 'destructive', { describe: () => 'Wipe every note', run: () => note('wipe') ?? 'wiped' });
  tool('publish', 'needs-click', { run: () => note('publish') ?? 'published' });
  tool('open', 'write', { input: text, run: (input) => agent.openTab(input.text) });
  tool('go', 'write', {
    input: text,
    run(input, { afterReply }) {
      afterReply(() => location.assign(input.text));
      return 'going';
    },
  });
}
