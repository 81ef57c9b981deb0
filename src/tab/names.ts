// What Tabwire puts in a page's storage and address.

export const storageKeys = {
  /** In sessionStorage, which a frame shares with the page around it and with the other frames. */
  tab: () =>
    window.top === window
      ? 'tabwire:tab'
      : `tabwire:frame:${window.name || frameElement?.getAttribute('src')}`,
  /** In sessionStorage, followed by the id of a session that this tab was invited to. */
  declined: 'tabwire:declined:',
  /** In localStorage, each followed by an id. */
  session: 'tabwire:session:',
  remembered: 'tabwire:remembered:',
};

export const handOffParameter = 'agent-handoff';
