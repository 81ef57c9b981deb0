// Asks the person about one call. It loads with the chip: a paired tab may outlive the deploy that served it.
import { useLayoutEffect } from 'preact/hooks';
import type { Actions, Question } from '../view.ts';
import { Approve } from './approve.tsx';
import { Button } from './button.tsx';
import { useWording } from './context.ts';
import { Modal } from './modal.tsx';
import { chipWording } from './wording/chip.ts';

/** Each value is cut by itself, so that a long one cannot push the next out of sight. */
const valueCharacters = 2000;

/** Puts `mark` before the page's title for as long as the tab is hidden. */
function useTitleMark(mark: string): void {
  useLayoutEffect(() => {
    function show(wanted: boolean) {
      const { title } = document;
      if (title.startsWith(mark) === wanted) return;
      document.title = wanted ? `${mark} ${title}` : title.slice(mark.length);
    }
    const update = () => show(document.hidden);
    // The app may set a new title meanwhile.
    const titles = new MutationObserver(update);
    titles.observe(document.head, { subtree: true, childList: true, characterData: true });
    document.addEventListener('visibilitychange', update);
    update();
    return () => {
      titles.disconnect();
      document.removeEventListener('visibilitychange', update);
      show(false);
    };
  }, [mark]);
}

export function QuestionDialog({ question, actions }: { question: Question; actions: Actions }) {
  const t = useWording(chipWording);
  // Titles lose their extra spaces, and the mark must be found again as it was written.
  useTitleMark(t.questionInTitle.trim().replace(/\s+/g, ' '));
  const answer = (allow: boolean) => () => actions.answerQuestion(question.id, allow);
  const destructive = question.effect === 'destructive';

  return (
    <Modal
      part="question"
      title={t.questionTitle(question.agent ?? t.inBrowserAgent)}
      step={String(question.id)}
      onCancel={answer(false)}
    >
      <div class="body">
        <div id="question-summary">
          <p class="summary">{question.summary}</p>
          {destructive && <p class="muted">{t.questionDestructive}</p>}
        </div>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
        <section class="call" tabIndex={0} aria-labelledby="question-tool">
          <code id="question-tool">{question.tool}</code>
          <dl>
            {Object.entries(question.arguments ?? {}).map(([name, value]) => {
              const text = JSON.stringify(value) ?? '';
              const over = text.length - valueCharacters;
              return (
                <div key={name}>
                  <dt>{name}</dt>
                  <dd>
                    {text.slice(0, valueCharacters)}
                    {over > 0 && <b>{t.cutShort(over)}</b>}
                  </dd>
                </div>
              );
            })}
          </dl>
        </section>
      </div>
      <footer role="none">
        <span class="muted">{question.queued > 0 && t.questionsQueued(question.queued)}</span>
        <Button onClick={answer(false)}>{t.deny}</Button>
        <Approve
          subject={String(question.id)}
          class={destructive ? 'danger' : 'primary'}
          onApprove={answer(true)}
        >
          {t.allow}
        </Approve>
      </footer>
    </Modal>
  );
}
