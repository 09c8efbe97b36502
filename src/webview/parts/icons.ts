import arrowLeft from '@vscode/codicons/src/icons/arrow-left.svg';
import beaker from '@vscode/codicons/src/icons/beaker.svg';
import check from '@vscode/codicons/src/icons/check.svg';
import chevronLeft from '@vscode/codicons/src/icons/chevron-left.svg';
import chevronRight from '@vscode/codicons/src/icons/chevron-right.svg';
import circleSlash from '@vscode/codicons/src/icons/circle-slash.svg';
import close from '@vscode/codicons/src/icons/close.svg';
import cloudDownload from '@vscode/codicons/src/icons/cloud-download.svg';
import debugRerun from '@vscode/codicons/src/icons/debug-rerun.svg';
import error from '@vscode/codicons/src/icons/error.svg';
import exportIcon from '@vscode/codicons/src/icons/export.svg';
import eye from '@vscode/codicons/src/icons/eye.svg';
import eyeClosed from '@vscode/codicons/src/icons/eye-closed.svg';
import fileMedia from '@vscode/codicons/src/icons/file-media.svg';
import gitCompare from '@vscode/codicons/src/icons/git-compare.svg';
import info from '@vscode/codicons/src/icons/info.svg';
import pass from '@vscode/codicons/src/icons/pass.svg';
import question from '@vscode/codicons/src/icons/question.svg';
import warning from '@vscode/codicons/src/icons/warning.svg';
import { html } from 'lit';
import { unsafeHTML } from 'lit/directives/unsafe-html.js';

const ICONS = {
  arrowLeft,
  beaker,
  check,
  chevronLeft,
  chevronRight,
  circleSlash,
  close,
  cloudDownload,
  debugRerun,
  error,
  export: exportIcon,
  eye,
  eyeClosed,
  fileMedia,
  gitCompare,
  info,
  pass,
  question,
  warning,
};

export type Icon = keyof typeof ICONS;

/** Codicons as inline SVG, so that a page needs no font. */
export const icon = (name: Icon) => html`<span class="icon" aria-hidden="true">${unsafeHTML(ICONS[name])}</span>`;
