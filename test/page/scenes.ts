// Layouts that apps really have. Each is markup, and a script that scrolls it or fills it in.
const many = (count: number, each: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => each(n)).join('');
const hue = (n: number) => `hsl(${n * 47} 80% 60%)`;
const prose = 'The ferry leaves at nine, and the <b>last bus</b> from the harbour at a quarter past. '.repeat(
  3,
);
const sections = (count: number) =>
  many(count, (n) => `<section><h2 style="background:${hue(n)}">Part ${n}</h2><p>${prose}</p></section>`);
const swatch = (colour: string) =>
  `data:image/svg+xml,${encodeURIComponent(
    `<svg xmlns="http://www.w3.org/2000/svg" width="80" height="40"><circle cx="40" cy="20" r="20" fill="${colour}"/></svg>`,
  )}`;

export const scenes: Record<string, [html: string, script?: string]> = {
  'a long article, scrolled, with fixed and sticky bars': [
    `<style>body { background: #fdf0d5 }</style><a href="#">Skip</a> loose text
    <div><nav style="position:sticky;top:0;background:navy;color:white;padding:12px">Sticky</nav>${sections(400)}
    <button style="position:fixed;right:20px;bottom:20px;padding:20px;background:crimson">Fixed</button></div>
    <div style="position:absolute;top:20200px;left:300px;width:90px;height:90px;background:black"></div>`,
    'scrollTo(0, 20000)',
  ],
  'an app shell with panes that scroll': [
    `<style>html, body { height: 100%; margin: 0; overflow: hidden } td, th { padding: 8px; background: #cde }</style>
    <div style="display:flex;height:100%">
      <ul id="a" style="width:160px;margin:0;overflow:auto;background:#223;color:white">${many(300, (n) => `<li>Item ${n}</li>`)}</ul>
      <div id="b" style="flex:1;overflow:auto;position:relative"><table style="width:900px">
        <thead style="position:sticky;top:0"><tr><th style="background:gold">Name<th style="background:gold">Colour</thead>
        ${many(2000, (n) => `<tr><td>Row ${n}<td style="background:${hue(n)}">${n}<br>more`)}</table>
        <i style="position:absolute;top:9200px;left:200px;padding:30px;background:black"></i></div>
      <pre id="c" style="width:180px;margin:0;overflow:auto">${many(300, (n) => `${'█'.repeat(n % 17)} ${n}\n`)}</pre>
    </div>`,
    'a.scrollTop = 1000; b.scrollTo(100, 9000); c.scrollTop = 700',
  ],
  'a virtual list and a zoomed board': [
    `<div id="a" style="height:250px;overflow:auto"><div style="height:90000px;position:relative">
      ${many(12, (n) => `<div style="position:absolute;height:30px;width:100%;background:${hue(n)};transform:translateY(${5000 + n * 30}px)">${n}</div>`)}
    </div></div>
    <div style="height:280px;overflow:hidden"><div style="transform:translate(-60px,10px) scale(.6);display:grid;grid-template-columns:repeat(6,1fr);gap:9px">
      ${many(18, (n) => `<div style="height:90px;rotate:${n * 5}deg;background:${hue(n)}">Card ${n}</div>`)}
    </div></div>`,
    'a.scrollTop = 5020',
  ],
  'a form that has been filled in': [
    `<style>input:not([type]), select, textarea { font-size: 30px; border: 1px solid; appearance: none; resize: none }
    [type=checkbox] { width: 90px; height: 90px }</style>
    <p><label>Name <input id="a"></label><input placeholder="██████████"><p><input id="b" type="checkbox"><input id="c" type="checkbox" checked>
    <p><select id="d"><option>.<option>██████</select><p><textarea id="e">old</textarea>
    <details open><summary>Open</summary>${prose}</details><details><summary>Shut</summary>${prose}</details>`,
    "a.value = '████████'; b.checked = true; c.checked = false; d.selectedIndex = 1; e.value = '███████\\n███'",
  ],
  'a modal dialog and a popover': [
    `<div style="transform:translateX(5px);overflow:hidden;height:40px">
      <dialog id="a" style="background:gold;width:300px"><h1>Sure?</h1><img src="${swatch('red')}"></dialog>
      <div id="b" popover="manual" style="margin:20px;padding:40px;background:teal">Saved</div></div>
    <div style="position:relative;z-index:999;background:white">${sections(20)}</div>`,
    'scrollTo(0, 300); a.showModal(); b.showPopover()',
  ],
  'pictures, a live video, icons, a frame and shadow roots': [
    `<svg style="display:none"><symbol id="dot" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></symbol></svg>
    <svg width="90" height="90" fill="purple"><use href="#dot"/></svg>
    <picture><source srcset="${swatch('green')}"><img src="${swatch('red')}" style="width:120px;height:120px;object-fit:cover"></picture>
    <canvas id="a" width="100" height="100"></canvas><video id="b" muted></video>
    <span style="display:inline-block;padding:40px;background:url('${swatch('orange')}')"></span>
    <iframe id="c" srcdoc='<!doctype html><body style="background:pink">${sections(9)}' scrolling="no"></iframe>
    <a href="#"><img src="${swatch('black')}" height="70"> Link</a>
    <x-card><template shadowrootmode="open"><div style="background:skyblue;padding:20px"><slot></slot></div></template><h1>Slotted</h1></x-card>
    <div style="display:contents"><h1 style="background:lime">Contents \u0008</h1></div>
    <img loading="lazy" src="/never" width="9" height="9" style="margin-top:20000px">`,
    `(async () => {
      const pen = a.getContext('2d');
      b.srcObject = a.captureStream();
      pen.fillStyle = 'blue';
      pen.fillRect(10, 10, 80, 80);
      c.contentWindow.scrollTo(0, 200);
      await b.play();
    })()`,
  ],
  'a web font': [
    `<style>@layer base { @font-face { font-family: "Fraunces Variable"; font-weight: 100 900; unicode-range: U+0000-00FF;
      src: url(/tabwire/font.woff2) format("woff2") } } body { font: 700 60px "Fraunces Variable" }</style>${prose}`,
    'document.body.offsetWidth && document.fonts.ready',
  ],
  'right to left, in the dark': [
    `<style>html { color-scheme: dark; direction: rtl }</style><div style="width:60%">${sections(40)}</div>`,
    'scrollTo(0, 2000)',
  ],
};
