/** The login page's only style sheet. Its hash is in the page's Content-Security-Policy. */
export const style = `
:root { color-scheme: light dark; --page: #f3f4f8; --card: #fff; --text: #191b22; --muted: #565a68; --line: #d3d6df;
  --accent: #3450d8; --bad: #b9261c; --good: #15753c; --caution: #fff6df; --caution-line: #e6c36a }
@media (prefers-color-scheme: dark) {
  :root { --page: #121317; --card: #1c1d22; --text: #eeeff3; --muted: #aaaeba; --line: #3d3f49;
    --accent: #9badff; --bad: #ff9d94; --good: #62d490; --caution: #2f2916; --caution-line: #75622a }
}
* { box-sizing: border-box; margin: 0 }
body { min-height: 100vh; display: grid; place-items: center; padding: 24px 16px; background: var(--page);
  color: var(--text); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
main { width: min(100%, 470px); padding: clamp(20px, 6vw, 32px); background: var(--card);
  border: 1px solid var(--line); border-radius: 16px; box-shadow: 0 12px 36px #00000014 }
main, form { display: grid; gap: 18px }
header, fieldset, .field { display: grid; gap: 6px }
h1 { font-size: 22px; line-height: 1.25; font-weight: 650 }
fieldset { padding: 0; border: 0 }
legend { padding: 0 0 6px }
legend, strong, .field { font-weight: 600 }
code, #code { font-family: ui-monospace, Menlo, Consolas, monospace }
code { font-size: 0.92em; white-space: nowrap }
input[type=text] { width: 100%; padding: 9px 12px; font: inherit; font-weight: 400; color: inherit;
  background: none; border: 1px solid var(--muted); border-radius: 9px }
#code { font-size: 21px; letter-spacing: 0.08em; text-align: center; text-transform: uppercase }
.choice { display: flex; gap: 10px }
.choice input { flex: none; width: 17px; height: 17px; margin-top: 3px; accent-color: var(--accent) }
.muted { color: var(--muted) }
.problem { color: var(--bad); font-weight: 600 }
.done { color: var(--good) }
.caution { padding: 12px 14px; background: var(--caution); border: 1px solid var(--caution-line); border-radius: 10px }
.actions { display: flex; flex-wrap: wrap; justify-content: end; gap: 10px }
.button { padding: 9px 18px; font: inherit; font-weight: 600; color: inherit; text-decoration: none;
  background: none; border: 1px solid var(--line); border-radius: 9px; cursor: pointer }
@media (max-width: 420px) { .button { flex: auto; text-align: center } }
.primary { color: var(--card); background: var(--accent); border-color: var(--accent) }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px }
`;
