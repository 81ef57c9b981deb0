import type { RefObject } from 'preact';
import { readCode, type TypedCode } from '../../protocol/code.ts';
import { useWording } from './context.ts';
import { dialogWording } from './wording/dialog.ts';

export type Mistake = Exclude<TypedCode, { is: 'complete' }>;

interface Props {
  field: RefObject<HTMLInputElement | null>;
  mistake: Mistake | undefined;
  onMistake(mistake: Mistake | undefined): void;
}

const withoutLookalikes = (text: string) =>
  [...text].filter((each) => readCode(each).is !== 'lookalike').join('');

export function CodeField({ field, mistake, onMistake }: Props) {
  const t = useWording(dialogWording);

  function check(input: HTMLInputElement) {
    const { value, selectionStart } = input;
    const typed = readCode(value);
    if (typed.is === 'lookalike') {
      const caret = withoutLookalikes(value.slice(0, selectionStart ?? undefined)).length;
      input.value = withoutLookalikes(value);
      input.setSelectionRange(caret, caret);
    }
    if (typed.is === 'complete' || !value) onMistake(undefined);
    else if (typed.is !== 'short') onMistake(typed);
    // The reason for a refused character stays up, since a fast typist is already past it.
    else if (mistake?.is !== 'lookalike') onMistake(undefined);
  }

  function explain(wrong: Mistake): string {
    if (wrong.is === 'lookalike') return t.codeLookalike(wrong.character);
    return wrong.is === 'foreign' ? t.codeForeign(wrong.character) : t.codeLength;
  }

  return (
    <div class="field">
      <label for="code">{t.codeLabel}</label>
      <input
        ref={field}
        id="code"
        part="code"
        type="text"
        dir="ltr"
        autocomplete="off"
        autocapitalize="characters"
        spellcheck={false}
        enterkeyhint="go"
        data-focus
        aria-invalid={!!mistake}
        aria-describedby="code-hint"
        onInput={(event) => check(event.currentTarget)}
      />
      <small id="code-hint" part="code-hint" class={mistake ? 'bad' : 'muted'} aria-live="polite">
        {mistake ? explain(mistake) : t.codeHint}
      </small>
    </div>
  );
}
