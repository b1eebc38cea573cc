// Pages of a designer's own. Each has its HTML, what is then done to it, and whether a title must ripple or be left with a reason.
const IMG = (style = '', src = 'soft.png') => `<img src="${src}" alt="A lake" style="${style}">`;
const HERO = (heading, more = '', style = '') => `<div style="position:relative;width:400px">${IMG(`display:block;width:100%;${style}`)}${more}${heading}</div>`;
const H1 = (style = '', text = 'Hot air') => `<h1 style="position:absolute;left:30px;top:60px;margin:0;color:#fff;font:700 40px sans-serif;${style}">${text}</h1>`;
const WIDER = "frameElement.style.width = '640px'";
const FADE = '<style>@keyframes fade { from { opacity: 0 } }</style>';

export const LAYOUTS = {
  'a centred column, widened': { html: `<div style="max-width:300px;margin:auto">${IMG('width:100%')}<p>Below</p></div>`, then: WIDER },
  'a share of the width, widened': { html: IMG('width:50%;margin:0 auto;display:block'), then: WIDER },
  'a media query': { html: `<style>@media (width > 600px) { div > img { width: 150px; float: right } }</style><div>${IMG()}Beside</div>`, then: WIDER },
  'a banner above': { html: `<p>Text ${IMG()} goes on</p>`, then: "document.body.insertAdjacentHTML('afterbegin', '<p style=height:50px>Banner')" },
  'a transform': { html: IMG('position:absolute;left:50%;top:50%;width:40%;transform:translate(-50%,-50%)'), then: WIDER },
  'a table cell': { html: `<table width="100%"><tr><td>One<td align="center">${IMG()}</table>`, then: WIDER },
  'a scrolled box': { html: `<div style="height:150px;width:260px;overflow:hidden"><p>Above</p>${IMG()}</div>`, then: "document.querySelector('div').scrollTo(20, 70)" },
  'a flex row': { html: `<div style="display:flex;gap:20px;align-items:start"><p>One</p>${IMG('flex:1;min-width:0')}<p>Two</p></div>`, then: WIDER },
  'a button in the same grid cell': { html: `<div style="display:grid">${IMG('grid-area:1/1')}<p style="grid-area:1/1">Text <button>Buy</button></div>` },
  'text pulled up over it': { html: `${IMG('display:block')}<p style="margin-top:-60px;font-size:30px">Over</p>` },
  'corners, a filter, a border and padding': { html: IMG('border-radius:50px;filter:grayscale(1);border:8px solid red;padding:10px;background:blue;box-shadow:0 0 20px') },
  'hidden later': { html: `${IMG()}<p>Below`, then: "document.images[0].style.visibility = 'hidden'" },
  'taken out later': { html: `${IMG()}<p>Below`, then: 'document.images[0].remove()' },
  'another picture later': { html: IMG(), then: "document.images[0].src = 'clear.png'" },
  'its own fade-in': { html: `${FADE}${IMG('animation:fade 1ms')}` },
  'contain': { html: IMG('width:400px;height:150px;object-fit:contain') },
  'cover, from an edge': { html: IMG('width:200px;height:300px;object-fit:cover;object-position:right 20px top 0') },
  'no fit': { html: IMG('width:400px;height:100px;object-fit:none') },
  'a transparent picture': { html: `<body style="background:#fc0">${IMG('', 'clear.png')}` },
  'an SVG with only a viewBox': { html: IMG('width:300px', 'drawing.svg') },
  'a picture over the largest texture': { html: IMG('width:400px;height:100px', 'wide.png') },
  'a title': { html: HERO(H1('text-shadow:0 2px 6px #000,2px 0 red')), ripples: true },
  'a title that changes': { html: HERO(H1()), then: "Object.assign(document.querySelector('h1'), { textContent: 'Cold rain' }).style.color = '#00f'", ripples: true },
  'a title in capitals': { html: HERO(H1('text-transform:uppercase')), ripples: true },
  'a title from right to left': { html: HERO(H1('direction:rtl', 'שלום, עולם!')), ripples: true },
  'a title in the same grid cell': { html: `<div style="display:grid;width:320px">${IMG('grid-area:1/1')}<h1 style="grid-area:1/1">Hot air</h1></div>`, ripples: true },
  'a title that has faded in': { html: FADE + HERO(H1('animation:fade 1ms')), ripples: true },
  'a title that is fading': { html: `<style>@keyframes stay { from, to { opacity: 0.5 } }</style>${HERO(H1('animation:stay 99s'))}`, ripples: false },
  'a title outside the photo': { html: `<h1>Hot air</h1>${IMG()}`, ripples: false },
  'a title with a gradient': { html: HERO(H1('background:linear-gradient(red,blue) text;color:transparent')), ripples: false },
  'a title with an inline SVG': { html: HERO(H1('', '<svg width="40" height="40"><circle cx="20" cy="20" r="20"/></svg> air')), ripples: false },
  'a title with hidden words': { html: HERO(H1('', 'Hot <span style="position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)">unseen</span>')), ripples: false },
  'an underlined title': { html: HERO(H1('text-decoration:underline')), ripples: false },
  'a title over a dark overlay': { html: HERO(H1(), '<div style="position:absolute;inset:0;background:#0008"></div>'), ripples: false },
  'a title under the photo': { html: HERO(H1(), '', 'position:relative;z-index:1'), ripples: false },
};
