import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { KNOWN_MODELS } from '../../core/run/models';
import { plural } from '../../core/text';
import type { CaseImage } from '../../engine/input/images';
import type { App } from '../app';
import { PROMPT_SELECTOR } from '../documents';
import { pathAt } from '../edits/front-matter';
import { toRange } from '../workspace';
import type { Analysis } from './analysis';
import { schemaAt } from './schema';

const MAX_PREVIEWS = 6;
/** VS Code cuts Markdown at 100,000 characters. */
const MAX_INLINE_LENGTH = 90_000;

/** A web address gets no preview, which would fetch it without consent. */
function addressOf({ path, target }: CaseImage): string[] {
  if (path) return existsSync(path) ? [vscode.Uri.file(path).toString()] : [];
  return target.length < MAX_INLINE_LENGTH && /^data:image\/\w+;base64,[\w+/=]+$/.test(target) ? [target] : [];
}

/** The images whose reference is at the position, or that the tag there puts in a message. */
function imageHover(document: vscode.TextDocument, position: vscode.Position, { cases }: Analysis) {
  const tag = document.getWordRangeAtPosition(position, /\{\{.*?\}\}/);
  const images = cases.flatMap(({ images, messages }) => [
    ...images.filter(({ range }) => toRange(range).contains(position)),
    ...messages
      .flatMap(({ parts }) => parts)
      .flatMap((part) => (tag && part.type === 'image' && part.line === position.line ? images[part.image] : [])),
  ]);
  const addresses = [...new Set(images.flatMap(addressOf))];
  if (addresses.length === 0) return undefined;
  const height = addresses.length > 1 ? 90 : 200;
  const pictures = addresses.slice(0, MAX_PREVIEWS).map((address) => `![](<${address}|height=${height}>)`);
  const count = addresses.length > 1 ? `\n\n${plural(addresses.length, 'image')}` : '';
  return new vscode.Hover(new vscode.MarkdownString(pictures.join(' ') + count), tag ?? toRange(images[0].range));
}

function settingHover(document: vscode.TextDocument, position: vscode.Position) {
  const place = pathAt(document.getText(), document.offsetAt(position));
  const schema = place && schemaAt(place.path);
  if (!schema?.description) return undefined;
  const range = document.getWordRangeAtPosition(position, /[\w./-]+/);
  const model = KNOWN_MODELS.find(({ id }) => range && id === document.getText(range));
  const choices = schema.enum ? `\n\nOne of ${schema.enum.map((choice) => `\`${choice}\``).join(', ')}.` : '';
  return new vscode.Hover(new vscode.MarkdownString(model?.description ?? schema.description + choices), range);
}

export function registerHover({ analyses }: App): vscode.Disposable {
  return vscode.languages.registerHoverProvider(PROMPT_SELECTOR, {
    async provideHover(document, position) {
      const analysis = await analyses.of(document);
      return (analysis && imageHover(document, position, analysis)) ?? settingHover(document, position);
    },
  });
}
