// The page's web fonts as CSS that needs no network, which is all that a drawn copy can use.
// modern-screenshot's own way needs a <style> element, which a strict Content-Security-Policy forbids.
import { base64 } from '../base64.ts';

type Get = (url: string | URL) => Promise<Response>;

async function rulesOf(sheet: CSSStyleSheet, get: Get): Promise<CSSRuleList> {
  try {
    return sheet.cssRules;
  } catch {
    // It came from another origin without CORS, but font services allow a second request with it.
    return (await new CSSStyleSheet().replace(await (await get(sheet.href ?? '')).text())).cssRules;
  }
}

const unquoted = (family: string) => family.replace(/["']/g, '').toLowerCase();

/** Spelt as the browser spells it, so that a rule can be matched with the face that it made. */
const faceKey = ({ family, style, weight, unicodeRange }: FontFace) =>
  [unquoted(family), style, weight, unicodeRange].join();

function ruleKey({ style }: CSSFontFaceRule): string {
  const read = (name: string) => style.getPropertyValue(name) || undefined;
  const descriptors = {
    style: read('font-style'),
    weight: read('font-weight'),
    unicodeRange: read('unicode-range'),
  };
  return faceKey(
    new FontFace(unquoted(read('font-family') ?? ''), 'local(x)', descriptors as FontFaceDescriptors),
  );
}

/** A font that cannot be fetched is left out, and its text falls back to the next one. */
export async function embeddedFonts(page: Document, timeoutMs: number): Promise<string> {
  const inUse = new Set<string>();
  page.fonts.forEach((face) => void (face.status === 'loaded' && inUse.add(faceKey(face))));
  if (inUse.size === 0) return '';
  const get: Get = (url) => fetch(url, { cache: 'force-cache', signal: AbortSignal.timeout(timeoutMs) });
  const joined = async (parts: Promise<string>[]) =>
    (await Promise.all(parts.map((part) => part.catch(() => '')))).join('');

  async function fromSheet(sheet: CSSStyleSheet): Promise<string> {
    return joined([...(await rulesOf(sheet, get))].map((rule) => fromRule(rule, sheet.href ?? page.baseURI)));
  }

  async function fromRule(rule: CSSRule, base: string): Promise<string> {
    // Not `instanceof`, which fails for the rules of a frame.
    const { styleSheet, cssRules = [] } = rule as Partial<CSSImportRule & CSSGroupingRule>;
    if (styleSheet) return fromSheet(styleSheet);
    if (rule.type !== CSSRule.FONT_FACE_RULE)
      return joined([...cssRules].map((each) => fromRule(each, base)));
    if (!inUse.has(ruleKey(rule as CSSFontFaceRule))) return '';
    const sources = (rule as CSSFontFaceRule).style.getPropertyValue('src');
    const url = [...sources.matchAll(/url\("([^"]+)"\)/g)].find(
      ([, each]) => !/\.eot\b/.test(each ?? ''),
    )?.[1];
    if (!url || url.startsWith('data:')) return rule.cssText;
    const bytes = new Uint8Array(await (await get(new URL(url, base))).arrayBuffer());
    return rule.cssText.replace(sources, `url("data:font/woff2;base64,${base64(bytes)}")`);
  }

  return joined([...page.styleSheets].map(fromSheet));
}
