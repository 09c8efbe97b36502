// A picture that is dropped or pasted into a prompt becomes one of its images.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { isImageName } from '../../core/prompt/images';
import { formatOf, looksLikePrompt, PROMPT_SELECTOR } from '../documents';
import { frontMatterSpan } from '../edits/front-matter';
import { declareInput, freeInputName } from '../edits/inputs';
import { freePath, pathOf } from '../workspace';
import { pathFrom, workspaceEdit } from './edit';

const KIND = vscode.DocumentDropOrPasteEditKind.Empty.append('patchlight', 'image');
const MIME_TYPES = ['text/uri-list', 'image/*', 'files'];

/** A file on this machine, or else a picture's bytes, which are to be saved beside the prompt. */
async function pictureIn(transfer: vscode.DataTransfer, prompt: string) {
  const listed = (await transfer.get('text/uri-list')?.asString())?.split('\r\n') ?? [];
  const uri = listed.filter(isImageName).map((address) => vscode.Uri.parse(address))[0] as vscode.Uri | undefined;
  if (uri?.scheme === 'file' && existsSync(uri.fsPath)) return { path: uri.fsPath };
  const file = [...transfer].map(([, item]) => item.asFile()).find((file) => file && isImageName(file.name));
  return file && { path: freePath(join(dirname(prompt), basename(file.name))), contents: file };
}

async function insertion(document: vscode.TextDocument, position: vscode.Position, transfer: vscode.DataTransfer) {
  const prompt = pathOf(document.uri);
  const picture = looksLikePrompt(document) && (await pictureIn(transfer, prompt));
  if (!picture) return undefined;
  const [text, format, path] = [document.getText(), formatOf(document)!, pathFrom(prompt, picture.path)];

  let [insertText, additionalEdit] = [path, new vscode.WorkspaceEdit()];
  const inBody = document.offsetAt(position) > (frontMatterSpan(text)?.end ?? -1);
  if (inBody && format === 'prompt') insertText = `{{media url=${JSON.stringify(path)}}}`;
  if (inBody && format === 'prompty') {
    const name = freeInputName(text);
    insertText = `{{${name}}}`;
    additionalEdit = workspaceEdit(document, declareInput(text, format, name, path, 'image'));
  }
  if (picture.contents) additionalEdit.createFile(vscode.Uri.file(picture.path), { contents: picture.contents });
  return { title: 'Insert as an image of the prompt', kind: KIND, insertText, additionalEdit };
}

export function registerDrop(): vscode.Disposable[] {
  return [
    vscode.languages.registerDocumentDropEditProvider(
      PROMPT_SELECTOR,
      { provideDocumentDropEdits: insertion },
      { providedDropEditKinds: [KIND], dropMimeTypes: MIME_TYPES },
    ),
    vscode.languages.registerDocumentPasteEditProvider(
      PROMPT_SELECTOR,
      {
        async provideDocumentPasteEdits(document, [range], transfer) {
          const edit = await insertion(document, range.start, transfer);
          return edit && [edit];
        },
      },
      { providedPasteEditKinds: [KIND], pasteMimeTypes: MIME_TYPES },
    ),
  ];
}
