import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseOrigin, parseSite } from '../../src/bridge/site.ts';
import { isLoopback } from '../../src/protocol/loopback.ts';

test.each([
  ['notes.example', 'https://notes.example/'],
  ['  HTTPS://Notes.Example:443  ', 'https://notes.example/'],
  ['"notes.example/app"', 'https://notes.example/app/'],
  ['“https://notes.example/app//”', 'https://notes.example/app/'],
  ['<https://notes.example/app?agent=connect#top>', 'https://notes.example/app/'],
  ['https://notes.example/app/index.html', 'https://notes.example/app/'],
  ['notes.example:8443', 'https://notes.example:8443/'],
  ['notes.example/?next=https://other.example', 'https://notes.example/'],
  ['bücher.example', 'https://xn--bcher-kva.example/'],
  ['https://wiki', 'https://wiki/'],
  ['localhost', 'http://localhost/'],
  ['localhost:3000/', 'http://localhost:3000/'],
  ['localhost:443', 'http://localhost:443/'],
  ['https://localhost:3000', 'https://localhost:3000/'],
  ['app.localhost:3000', 'http://app.localhost:3000/'],
  ['127.0.0.1:5173', 'http://127.0.0.1:5173/'],
  ['[::1]:5173', 'http://[::1]:5173/'],
  ['localhost.notes.example', 'https://localhost.notes.example/'],
])('reads %s as %s', (typed, href) => {
  expect(parseSite(typed).href).toBe(href);
});

test.each([
  ['', /not a web address/],
  ['instal', /not a web address/],
  ['3000', /not a web address/],
  ['./site', /not a web address/],
  ['notes example.com', /not a web address/],
  ['http://notes.example', /must start with https/],
  ['http://127.0.0.1.notes.example', /must start with https/],
  ['file:///site/index.html', /must start with https/],
  ['C:\\site', /must start with https/],
  ['https://me:secret@notes.example', /user name and password/],
  ['*.notes.example', /one exact host/],
  ['a.example,b.example', /one exact host/],
])('refuses %j and says why', (typed, reason) => {
  expect(() => parseSite(typed)).toThrow(reason);
});

test('an origin is written as browsers send it', () => {
  expect(parseOrigin('Preview.Notes.Example:443/some/page/')).toBe('https://preview.notes.example');
});

test('whatever is accepted is safe to send a key to, and reads back the same', () => {
  const piece = fc.constantFrom(
    ...'http https :// : / \\ . @ ? # " %2e .. localhost 127.0.0.1 a.example 80 x.html'.split(' '),
  );
  const typed = fc.oneof(
    fc.webUrl(),
    fc.string(),
    fc.array(piece).map((pieces) => pieces.join('')),
  );
  fc.assert(
    fc.property(typed, (text) => {
      let site: URL;
      try {
        site = parseSite(text);
      } catch (error) {
        expect(error).not.toBeInstanceOf(TypeError);
        return;
      }
      expect(site.protocol === 'https:' || isLoopback(site)).toBe(true);
      expect(site.href).toBe(site.origin + site.pathname.replace(/\/?$/, '/'));
      expect(parseSite(site.href).href).toBe(site.href);
    }),
    { seed: 1, numRuns: 5000 },
  );
});
