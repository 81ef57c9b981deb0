import { posix, win32 } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bareName, isWithin, readings } from '../../src/bridge/paths.ts';

test.each([
  ['"C:\\My Art\\a.png"', 'C:\\My Art\\a.png'],
  ['C:/My Art/a.png', 'C:\\My Art\\a.png'],
  ['file:///C:/My%20Art/a%23.png', 'C:\\My Art\\a#.png'],
  ['file://nas/art/a.png', '\\\\nas\\art\\a.png'],
  ['/c/My Art/a.png', 'c:\\My Art\\a.png'],
  ['/mnt/c/My Art/a.png', 'c:\\My Art\\a.png'],
])('on Windows, %s can mean %s', (written, meant) => {
  expect(readings(written, win32).map((form) => win32.normalize(form))).toContain(meant);
});

test.each(['C:\\My Art\\a.png', 'file:///C:/My%20Art/a.png'])(
  'under WSL, %s means the mounted drive',
  (written) => {
    expect(readings(written, posix)).toContain('/mnt/c/My Art/a.png');
  },
);

test.each([
  [posix, '/art', '/art/..a', true],
  [posix, '/art', '/art-private/a', false],
  [posix, '/', '/a', true],
  [win32, 'C:\\Art', 'c:\\art\\a', true],
  [win32, 'C:\\Art', 'C:\\Art2\\a', false],
  [win32, 'C:\\Art', 'D:\\Art\\a', false],
  [win32, 'C:\\Art', '\\\\nas\\Art\\a', false],
])('containment goes by whole segments (%#)', (platform, folder, file, within) => {
  expect(isWithin(folder, file, platform)).toBe(within);
});

test.each([
  ['Café menu.pdf', 'Café menu.pdf'],
  ['../../up.txt', 'up.txt'],
  ['C:\\Windows\\a.dll', 'a.dll'],
  ['.bashrc', 'bashrc'],
  ['-rf', 'rf'],
  ['..', 'export'],
  ['a.txt:stream', 'a.txt_stream'],
  ['photo\u202egnp.exe', 'photo_gnp.exe'],
  ['NUL.tar.gz', '_NUL.tar.gz'],
  ['report. ', 'report'],
  [`${'é'.repeat(300)}.png`, `${'é'.repeat(100)}.png`],
])('an export called %j is saved as a bare name', (name, bare) => {
  expect(bareName(name)).toBe(bare);
});

test('any name becomes one that every platform can hold', () => {
  const unit = fc.oneof(fc.constantFrom(...'./\\ :\0\ud800'), fc.string({ unit: 'binary', maxLength: 40 }));
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 30 }), (name) => {
      const bare = bareName(name);
      expect(bare).toMatch(/^(?![.\s])[^/\\:*?"<>|\p{Cc}\p{Cs}]+(?<![.\s])$/u);
      expect(Buffer.byteLength(bare)).toBeLessThan(240);
    }),
    { seed: 5, numRuns: 3000 },
  );
});
