export const STYLE = `
:root { color-scheme: light dark; --faint: light-dark(#59636e, #9aa4af); --line: light-dark(#d8dee4, #373e47) }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 980px; margin: 2rem auto; padding: 0 1rem;
  color: light-dark(#1f2328, #e6edf3); background: light-dark(#fff, #15191e) }
h1 { font-size: 1.6rem; margin-bottom: 0.3rem }
h2 { font-size: 1.2rem; margin-top: 2.5rem; padding-bottom: 0.3rem; border-bottom: 1px solid var(--line) }
caption, figcaption { font-weight: 600; text-align: left; padding-bottom: 0.4rem }
small, th, .faint { color: var(--faint) }
.note { border-left: 3px solid #c98500; padding-left: 0.7rem }
.scroll { overflow-x: auto; margin: 1.5rem 0 }
table { border-collapse: collapse; width: 100%; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: 0.25rem 0.6rem; text-align: right; white-space: nowrap; border-bottom: 1px solid var(--line); font-weight: 400 }
:is(th, td):first-child { text-align: left; padding-left: 0 }
.charts, .cards { display: grid; gap: 1.5rem; margin: 1.5rem 0; grid-template-columns: repeat(auto-fill, minmax(min(100%, 380px), 1fr)) }
.cards { grid-template-columns: repeat(auto-fill, minmax(260px, 1fr)); font-size: 14px }
.cards img { width: 100%; aspect-ratio: 4 / 3; object-fit: contain; background: var(--line); border-radius: 4px }
.cards p { margin: 0.2rem 0; overflow-wrap: anywhere }
figure { margin: 0 }
text { font-size: 12px; fill: var(--faint) }
.grid { stroke: var(--line); fill: none }
.series polyline { fill: none; stroke: currentColor; stroke-width: 2 }
.series polygon { fill: currentColor; opacity: 0.15 }
.series circle { fill: currentColor }
.s0 { color: light-dark(#0969da, #58a6ff) }
.s1 { color: light-dark(#c2410c, #fb923c); stroke-dasharray: 7 3 }
.s2 { color: light-dark(#1a7f37, #56d364); stroke-dasharray: 2 3 }
.s3 { color: var(--faint); stroke-dasharray: 9 3 2 3 }
.legend { display: flex; flex-wrap: wrap; gap: 0 1rem; margin: 0.3rem 0 0; font-size: 13px }
`;
