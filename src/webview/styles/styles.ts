import base from './base.css';
import charts from './charts.css';
import compare from './compare.css';
import controls from './controls.css';
import finding from './finding.css';
import layout from './layout.css';
import picture from './picture.css';
import words from './words.css';

export const STYLES = [base, layout, controls, words, finding, picture, charts, compare].join('');

/** A constructed sheet needs no exception in the content security policy. */
export function adopt(styles: string): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  document.adoptedStyleSheets = [sheet];
}
