// What a person does in a tab, with real input events.

/** A clock that this process and the browser's pages share. */
export const now = () => performance.timeOrigin + performance.now();

const shown = (page, selector, text) =>
  page
    .waitForFunction(
      (within, says) =>
        [...(document.querySelector('tabwire-ui')?.shadowRoot?.querySelectorAll(within) ?? [])].find(
          (each) => each.checkVisibility() && (!says || each.textContent.trim() === says),
        ),
      { polling: 10 },
      selector,
      text,
    )
    .catch(async (cause) => {
      const shows = await page.evaluate(() => document.querySelector('tabwire-ui')?.shadowRoot?.textContent);
      throw new Error(`Waited in vain for ${selector}. The page shows: ${shows}`, { cause });
    });

/** Waits for a button, and returns what clicks it and resolves with the moment at which the page saw that. */
export async function findButton(page, part, label) {
  const button = await shown(page, `[part~=${part}] button:enabled`, label);
  await button.evaluate(async (element) => {
    await Promise.allSettled(
      element
        .getRootNode()
        .getAnimations()
        .map(({ finished }) => finished),
    );
    element.addEventListener('click', ({ timeStamp }) => {
      window.clickedAt = performance.timeOrigin + timeStamp;
    });
  });
  return async () => {
    await button.click();
    return page.evaluate(() => window.clickedAt);
  };
}

/** Opens the dialog by the page's `#connect` button and types a new code. Returns what clicks Allow. */
export async function typeCode(page, client) {
  const { code } = JSON.parse(await client.text('session_connect'));
  await page.click('#connect');
  await (await shown(page, '[part~=code]:enabled')).focus();
  await page.keyboard.type(code);
  return findButton(page, 'dialog', 'Allow');
}

export async function pair(page, client) {
  await (await typeCode(page, client))();
  const { status } = JSON.parse(await client.text('session_status', { wait: true }));
  if (status !== 'connected') throw new Error(`Pairing ended as "${status}".`);
}
