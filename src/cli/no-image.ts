import type { Command } from 'commander';
import { noImageExperiment, type NoImageResult } from '../core/run/experiments';
import type { Run } from '../core/run/run';
import { colours, print, printable } from './output';
import { Session } from './session';
import { addSubjectOptions, SUBJECT, subjectOf, type SubjectFlags } from './subject';
import { indented, probability, table } from './text/layout';
import { heading, markedAnswer, objectCell, riskCell } from './text/run';

export function define(command: Command): void {
  addSubjectOptions(command.argument('<input>', SUBJECT)).action((path: string, flags: SubjectFlags) =>
    Session.with(flags, async (session) => {
      const subject = await subjectOf(path, flags, session);
      const run = await subject.run();
      const result = await noImageExperiment(run, await subject.request(), session.execute);
      await print(flags.json ? JSON.stringify(result) : resultText(run, result));
    }),
  );
}

function resultText(run: Run, { objects, blindAnswer }: NoImageResult): string {
  const rows = objects.map(({ mention, probability: { original, noImage } }) => [
    objectCell(mention),
    riskCell(mention, run),
    probability(original),
    probability(noImage),
  ]);
  const reading = 'An object that is as likely without the image came from the text before it.';
  return [
    heading(run),
    '',
    indented(markedAnswer(run)),
    '',
    ...(rows.length > 0
      ? [
          ...table(['Object', 'Risk', 'With the image', 'Without'], rows, [1, 2, 3]),
          '',
          indented(colours.dim(reading)),
          '',
        ]
      : []),
    colours.bold('With no image, the model answers'),
    indented(printable(blindAnswer.trim())),
  ].join('\n');
}
