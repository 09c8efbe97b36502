import { STYLES } from '../styles/styles';

const SCALE = 2;

/** The element as XHTML, with its canvases as pictures. */
function markup(root: HTMLElement): string {
  const copy = root.cloneNode(true) as HTMLElement;
  const originals = root.querySelectorAll('canvas');
  copy.querySelectorAll('canvas').forEach((canvas, i) => {
    canvas.replaceWith(Object.assign(new Image(), { src: originals[i].toDataURL(), className: canvas.className }));
  });
  const body = Object.assign(document.createElement('body'), { className: document.body.className });
  body.style.cssText = `${document.documentElement.style.cssText}; --vh: ${innerHeight / 100}px`;
  body.append(copy);
  return new XMLSerializer().serializeToString(body).replace(/[^\P{Cc}\t\n]|[\p{Cs}\ufffe\uffff]/gu, '\ufffd');
}

/** A PNG of the view without its buttons. The browser lays it out again, inside an SVG with the same styles. */
export async function snapshot(root: HTMLElement): Promise<Uint8Array> {
  root.classList.add('snapshot');
  const [width, height, body] = [root.offsetWidth, root.offsetHeight, markup(root)];
  root.classList.remove('snapshot');

  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">
    <style><![CDATA[${STYLES}]]></style><foreignObject width="100%" height="100%">${body}</foreignObject>
  </svg>`;
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(SCALE * width, SCALE * height);
  canvas.getContext('2d')!.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
}
