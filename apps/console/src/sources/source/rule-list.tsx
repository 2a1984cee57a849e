import { ActionIcon, Button, Group, NativeSelect, TextInput } from '@mantine/core';
import { API_METHODS, type PermissionsView, type Rules, setPermissions } from '@sluice/contracts';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAction } from '../../api/hooks.ts';
import { Exact } from '../../text/exact.tsx';
import { Form } from '../../ui/form.tsx';
import { Section } from '../../ui/page.tsx';
import { Rows } from '../../ui/rows.tsx';
import { useShortened } from '../../ui/shortened.tsx';
import { Failure } from '../../ui/states.tsx';
import classes from '../sources.module.css';
import type { RuleListKind } from './rule-lists.ts';

type Rule = NonNullable<Rules[RuleListKind['key']]>[number];

const METHODS = [{ value: '*', label: 'Any method' }, ...API_METHODS];

/** One list of a source's rules. Each change is saved at once, unless someone else has changed the rules. */
export function RuleList({ list, view }: { list: RuleListKind; view: PermissionsView }): ReactNode {
  const { key, title, lead, example, isOfEndpoints } = list;
  const rules: Rule[] = view.rules[key] ?? [];
  const [shown, showAll] = useShortened(rules);
  const save = useAction(setPermissions);
  const replace = (next: Rule[] | undefined, onSuccess?: () => void): void => {
    if (save.isPending) return;
    save.mutate(
      { slug: view.slug, rules: { ...view.rules, [key]: next }, ifVersion: view.version },
      { onSuccess },
    );
  };
  const add = (form: HTMLFormElement): void => {
    const typed = (name: string): string => (new FormData(form).get(name) as string).trim();
    const [pattern, comment] = [typed('pattern'), typed('comment') || undefined];
    const ofTools = comment ? { pattern, comment } : pattern;
    replace([...rules, isOfEndpoints ? { method: typed('method'), path: pattern, comment } : ofTools], () =>
      form.reset(),
    );
  };
  const lift = key === 'onlyTools' && (
    <Button variant="default" size="xs" onClick={() => replace(undefined)}>
      Offer all tools
    </Button>
  );
  return (
    <Section title={title} lead={lead} aside={lift}>
      <Rows>
        {shown.map((rule, at) => (
          <li key={at} className={classes.rule}>
            <code>
              <Exact>{textOf(rule)}</Exact>
            </code>
            <span>{typeof rule === 'object' && rule.comment && <Exact>{rule.comment}</Exact>}</span>
            <ActionIcon
              aria-label={`Remove ${textOf(rule)}`}
              aria-disabled={save.isPending}
              variant="subtle"
              color="gray"
              onClick={() => replace(rules.toSpliced(at, 1))}
            >
              <X size={16} />
            </ActionIcon>
          </li>
        ))}
        {showAll && <li className={classes.rule}>{showAll}</li>}
        <li>
          <Form onSubmit={add}>
            <Group gap="xs" px="md" py="sm">
              {isOfEndpoints && (
                <NativeSelect
                  name="method"
                  aria-label="Method"
                  data={METHODS}
                  defaultValue={key === 'allowedApiEndpoints' ? 'POST' : '*'}
                />
              )}
              <TextInput
                name="pattern"
                aria-label={isOfEndpoints ? 'Path' : 'Pattern'}
                placeholder={`Such as ${example}`}
                className={classes.code}
                flex="1 1 9rem"
                required
                autoComplete="off"
                autoCapitalize="none"
                spellCheck={false}
              />
              <TextInput
                name="comment"
                aria-label="Reason"
                placeholder="Reason, if any"
                flex="1 1 12rem"
                autoComplete="off"
              />
              <Button type="submit" variant="default" aria-disabled={save.isPending}>
                Add
              </Button>
            </Group>
          </Form>
        </li>
      </Rows>
      <Failure error={save.error} />
    </Section>
  );
}

function textOf(rule: Rule): string {
  if (typeof rule === 'string') return rule;
  return typeof rule.pattern === 'string' && !('path' in rule)
    ? rule.pattern
    : `${String(rule.method)} ${String(rule.path)}`;
}
