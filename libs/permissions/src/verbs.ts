function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

/** Not `check`, `open`, `download`, `export` or `resolve`: each names a write on some well-known service. */
export const READING_VERBS = wordSet(`
  cat compare count describe diff enumerate exists fetch find get glob grep inspect list lookup ls peek
  query read retrieve search show stat view whoami
`);

/** They mean a write wherever they stand in a name. */
const WRITING_VERBS = wordSet(`
  accept acknowledge acquire activate add allocate alter amend append apply approve assign attach authorize
  ban bind buy cancel claim clear close configure confirm consume create deactivate decline decrement del
  delete demote deprovision dequeue deregister destroy detach disable discard disconnect dismiss drop edit
  enable enqueue enroll erase eval evict exec execute flush generate increment initialize initiate insert
  install invalidate invite invoke kick kill migrate mkdir modify move mutate mute notify overwrite pause
  pay persist pop promote provision prune publish purge push put reassign reboot rebuild regenerate
  register reindex reject remove rename renew reopen reorder replace resend reset resize restart restore
  resume revert revoke rewrite rm rollback rotate save sell send set shutdown submit subscribe suspend sync
  terminate toggle truncate unarchive unassign unblock undo unfollow uninstall unlink unlock unpublish
  unregister unset unsubscribe update upgrade upload upsert wipe withdraw write
`);

/** Just as often the thing that is read, as in `get_workflow_run` or `list_merge_requests`. */
const WRITING_VERBS_OR_NOUNS = wordSet(`
  archive block book build call change charge checkout click clone comment commit complete connect copy
  deploy dispatch download draft email export fill fix flag follow fork forward grant import join label
  launch leave like link lock mark merge message order patch pin post purchase react rebase record refresh
  refund release reply request reserve resolve retry run schedule share sign star start stop store tag
  transfer transition trash trigger vote
`);

const READING_VERBS_OR_NOUNS = wordSet('list query search');
const CONJUNCTIONS = wordSet('and or then');

export function isVerb(word: string | undefined = ''): boolean {
  return READING_VERBS.has(word) || WRITING_VERBS.has(word) || WRITING_VERBS_OR_NOUNS.has(word);
}

/** The first word, apart from the one at `verbAt`, that says or may say that the tool writes. */
export function findWritingVerb(words: string[], verbAt: number): string | undefined {
  return words.find((word, at) => {
    if (at === verbAt) return false;
    if (WRITING_VERBS.has(word)) return true;
    const before = words[at - 1] ?? '';
    // Two verbs in a row, as in `find_or_mint`: the second need not be one that we know.
    if (CONJUNCTIONS.has(before) && at - 2 === verbAt) return !READING_VERBS.has(word);
    if (!WRITING_VERBS_OR_NOUNS.has(word)) return false;
    // `query_run` and `list_archive` can be read either way round.
    return CONJUNCTIONS.has(before) || (READING_VERBS_OR_NOUNS.has(before) && at === words.length - 1);
  });
}
