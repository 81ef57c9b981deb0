// Which tab a call is meant for. A tab that is away keeps its calls: none moves to another tab unasked.
import { Failure } from '../../protocol/failure.ts';
import type { Roster, Tab } from './tabs.ts';

const list = (tabs: Tab[]) => tabs.map((tab) => tab.label + (tab.link ? '' : ', away')).join('; ');

export class Router {
  readonly #roster: Roster;
  selected: Tab | undefined;
  /** It counts as meant even once it is dropped, or a newer tab would quietly inherit its calls. */
  #lastUsed: Tab | undefined;

  constructor(roster: Roster) {
    this.#roster = roster;
  }

  byId(id: string): Tab {
    for (const tab of this.#roster.all) {
      if (tab.id === id && id) return tab;
      if (tab.formerIds.includes(id)) {
        throw new Failure('not-attached', `Tab ${id} has loaded a page since, and is now ${tab.label}.`);
      }
    }
    throw new Failure('not-attached', `There is no tab ${id}. Tabs: ${list(this.#roster.listed) || 'none'}.`);
  }

  /**
   * Undefined when the answer depends on a tab that is in transit or on its way. Once a call has
   * `waited` its time, a page that has loaded counts as having all of its tools.
   */
  route(tool: string, id: string | undefined, waited: boolean): Tab | undefined {
    const tab = id === undefined ? this.#choose(tool, waited) : this.byId(id);
    this.#lastUsed = tab ?? this.#lastUsed;
    return tab;
  }

  /** Why a call that no tab took has failed. */
  nowhere(tool: string): Failure {
    const tabs = this.#roster.listed;
    if (tabs.length === 0) return new Failure('not-attached', this.#roster.hint ?? 'No tab is connected.');
    const code = tabs.some((tab) => tab.link) ? 'unknown-tool' : 'not-attached';
    return new Failure(code, `No tab offers ${tool}. Tabs: ${list(tabs)}.`);
  }

  /** Why a call that was meant for this tab got no answer. */
  absence(tab: Tab): string {
    const others = this.#roster.listed.filter((other) => other !== tab && other.link);
    const choice =
      tab === this.selected && others.length > 0
        ? ` It is the selected tab. If it is closed, give session_select_tab one of: ${list(others)}.`
        : '';
    return this.#roster.hint ?? `Tab ${tab.label} is closed, asleep or cut off.${choice}`;
  }

  forget(tab: Tab): void {
    if (this.selected === tab) this.selected = undefined;
    if (this.#lastUsed === tab) this.#lastUsed = undefined;
  }

  #choose(tool: string, waited: boolean): Tab | undefined {
    if (this.selected?.offers(tool)) return this.selected;
    // The call may be meant for a tab that a tool has just opened.
    if (this.#roster.expecting) return undefined;
    // Or for the page that the agent's own tab is going to.
    const own = this.selected ?? this.#lastUsed;
    if (own && !own.offers(tool)) {
      if (own.leaving && waited) throw new Failure('not-attached', this.absence(own));
      if (own.leaving || (own.justMoved && !waited)) return undefined;
    }
    const meant: Tab[] = [];
    let dropped: Tab | undefined;
    for (const tab of this.#roster.all) {
      if (!tab.offers(tool)) continue;
      if (tab.presence.is !== 'dropped' || tab === this.#lastUsed) meant.push(tab);
      else dropped = tab;
    }
    if (meant.length > 1) throw new Failure('ambiguous-tab', `They are: ${list(meant)}.`);
    if (meant[0]) return meant[0];
    if (this.#roster.listed.some((tab) => tab.inTransit)) return undefined;
    if (dropped) return dropped;
    throw this.nowhere(tool);
  }
}
