import { html, nothing } from 'lit';
import type { Host } from '../../core/inspector/protocol';
import { sum } from '../../core/math';
import { provenanceOf } from '../../core/report/provenance';
import type { Run, RunImage } from '../../core/run/run';
import { plural } from '../../core/text';
import { link, section } from '../parts/controls';
import { count } from '../parts/format';
import { provenanceNote } from '../parts/provenance';
import { gridLines, lines } from '../picture/outlines';
import { photo } from '../picture/photo';

const SMALLER_SIZES = [1024, 512];

export function tokenCount(images: RunImage[], promptTokens: number): string {
  const onImages = count(sum(images.map(({ tokens }) => tokens)));
  return `${plural(promptTokens, 'prompt token')}${images.length > 0 ? `, ${onImages} for the ${images.length > 1 ? 'images' : 'image'}` : ''}`;
}

export function smallerSize(images: RunImage[], engine?: Host) {
  const edge = Math.max(...images.flatMap(({ resized }) => [resized.width, resized.height]));
  // A model may round a size up to whole patches, so one that is barely smaller would change nothing.
  const size = SMALLER_SIZES.find((size) => size * 1.1 < edge);
  return engine && size ? link(`Run at ${count(size)} pixels`, () => void engine.rerun(size)) : nothing;
}

function imageInput(image: RunImage) {
  const { source, width, height, resized, tiles, grid, overview, tokens } = image;
  const facts = {
    Original: `${count(width)} × ${count(height)} pixels`,
    Resized: `${count(resized.width)} × ${count(resized.height)} pixels`,
    Tiles: `${tiles.cols} × ${tiles.rows}${overview ? ', and an overview' : ''}`,
    Grid: `${grid.cols} × ${grid.rows} patches`,
    Tokens: count(tokens),
  };
  const tiling = [lines(gridLines(grid), grid, 'faint'), lines(gridLines(tiles), tiles)];
  return html`<div class="image-input">
    ${photo(image, { map: tiling, caption: source })}
    ${overview ? html`<div class="overview">${photo(image, { caption: 'Overview, outside the grid' })}</div>` : nothing}
    <dl>
      ${Object.entries(facts).map(
        ([name, value]) =>
          html`<dt>${name}</dt>
            <dd>${value}</dd>`,
      )}
    </dl>
  </div>`;
}

export function modelInputSection(run: Run, engine?: Host) {
  const body = html`${run.images.map(imageInput)} ${smallerSize(run.images, engine)}
    <pre role="group" tabindex="0" aria-label="The templated prompt">${run.promptText}</pre>
    ${provenanceNote(provenanceOf(run))}`;
  return section('What the model saw', body, { aside: tokenCount(run.images, run.promptTokenIds.length) });
}
