// POPE's three rules (Li et al., 2023) for choosing absent objects to ask about.
import { sum } from '../../core/math';
import { pick, question, type Random } from './cases';
import type { Case } from './dataset';

const RULES = ['random', 'popular', 'adversarial'] as const;

export class Questioner {
  /** How many images hold both of two classes. A class with itself gives its frequency. */
  private readonly together = new Map<string, Map<string, number>>();

  /** `images` lists the classes in each image of the dataset. */
  constructor(images: string[][]) {
    for (const classes of images) {
      for (const one of classes) {
        const counts = this.together.get(one) ?? new Map<string, number>();
        for (const other of classes) counts.set(other, (counts.get(other) ?? 0) + 1);
        this.together.set(one, counts);
      }
    }
  }

  /** For each rule, a question about a present object and one about an absent object. */
  questions(present: string[], absent: string[], random: Random): Case[][] {
    const [unaskedPresent, unaskedAbsent] = [new Set(present), new Set(absent)];
    return RULES.map((rule) => {
      const yes = pick([...unaskedPresent], random);
      const no = this.absentObject(rule, present, [...unaskedAbsent], random);
      if (yes) unaskedPresent.delete(yes);
      if (no) unaskedAbsent.delete(no);
      return [yes, no].filter((object) => object !== undefined).map((object) => question(object, `questions, ${rule}`));
    });
  }

  /** One of the rule's first three, as POPE asks three times an image. */
  absentObject(rule: (typeof RULES)[number], present: string[], absent: string[], random: Random): string | undefined {
    if (rule === 'random') return pick(absent, random);
    const count = (one: string, other: string) => this.together.get(one)?.get(other) ?? 0;
    const score = (object: string) =>
      rule === 'popular' ? count(object, object) : sum(present.map((one) => count(one, object) / count(one, one)));
    const ranked = absent.map((object) => ({ object, score: score(object) })).sort((a, b) => b.score - a.score);
    return pick(ranked.slice(0, 3), random)?.object;
  }
}
