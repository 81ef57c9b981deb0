// Sites and origins, read as people type and paste them.
import { isLoopback } from '../protocol/loopback.ts';

/** Takes off the spaces, quotes and angle brackets that come along with pasted text. */
export const unquote = (text: string): string =>
  text
    .trim()
    .replace(/^["'`“‘<](.*)["'`”’>]$/s, '$1')
    .trim();

/** The site's URL, whose path ends in `/`. Throws, saying why, when it is none that a key may be sent to. */
export function parseSite(text: string): URL {
  const typed = unquote(text);
  const hasScheme = /^[a-z][a-z\d+.-]*:[/\\]/i.test(typed);
  const address = hasScheme ? typed : `https://${typed}`;
  // A lone word is a mistyped command or a port far more often than it is a host.
  const notAHost = /^[/\\.]|^(?!localhost$)[\w-]+$/i.test(typed);
  if (notAHost || !URL.canParse(address)) {
    throw new Error('That is not a web address. Write one such as notes.example or localhost:3000.');
  }
  let url = new URL(address);
  if (!hasScheme && isLoopback(url)) url = new URL(`http://${typed}`);

  if (url.protocol !== 'https:' && !(url.protocol === 'http:' && isLoopback(url))) {
    throw new Error('The address must start with https://. Plain http:// is for localhost only.');
  }
  if (url.username || url.password) throw new Error('Leave the user name and password out of the address.');
  if (!/^([\w.-]+|\[.+\])$/.test(url.hostname)) {
    throw new Error('Name one exact host, without wildcards or punctuation.');
  }
  const folders = url.pathname.split('/').filter(Boolean);
  // A pasted address often ends in a page, and the site is the folder that holds it.
  if (/\.html?$/i.test(url.pathname)) folders.pop();
  return new URL([url.origin, ...folders, ''].join('/'));
}

/** As a browser sends it in `Origin`. */
export const parseOrigin = (text: string): string => parseSite(text).origin;
