import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { connect } from '@nats-io/transport-node';
import { authChanged, OPERATIONS, relay, SERVICES } from '@sluice/contracts';
import { cleanUp, describeWithNats, onCleanUp, startNats } from '@sluice/testing';
import { declarations, natsUsers } from './permissions.ts';

const { messages, events } = declarations();
const passwordOf = (user) => `password-of-${user}`;
const pairs = SERVICES.flatMap((one) => SERVICES.map((other) => [one, other]));

const asks = (sender, service) =>
  messages.some((each) => each.service === service && each.from.includes(sender));
const tells = (sender, service) => events.some(({ from, to }) => from === sender && to.includes(service));
const areLinked = (one, other) => [asks, tells].some((link) => link(one, other) || link(other, one));

/** Each subject in every service's name, with the one service that may publish it, if any, and those that may hear it. */
const TABLE = [
  ...messages.flatMap(({ service, name, from, addressed }) =>
    SERVICES.flatMap((sender) => [
      [`sluice.${service}.${name}.${sender}`, from.includes(sender) && sender, [service]],
      [`sluice.${service}.${name}.${sender}.east`, addressed && from.includes(sender) && sender, [service]],
    ]),
  ),
  ...events.flatMap(({ name }) =>
    SERVICES.map((sender) => {
      const real = events.find((event) => event.name === name && event.from === sender);
      return [`sluice.events.${name}.${sender}`, real && sender, real?.to ?? []];
    }),
  ),
  ...pairs.flatMap(([sender, service]) => [
    [`sluice.${service}.cancel.${sender}`, asks(sender, service) && sender, [service]],
    [`sluice.${service}.parcel.${sender}.id`, areLinked(sender, service) && sender, [service]],
    [`_INBOX.${service}.${sender}.replica.1`, areLinked(sender, service) && sender, [service]],
    [`sluice.${service}.undeclared.${sender}`, false, [service]],
  ]),
  ['elsewhere', false, []],
];
const subjectsWhere = (holds) => new Set(TABLE.filter(holds).map(([subject]) => subject));
const SUBJECTS = subjectsWhere(() => true);

test('the declarations hold every operation, and no two of them share a subject', () => {
  expect(messages).toEqual(expect.arrayContaining([...OPERATIONS, relay]));
  expect(events).toContain(authChanged);
  const names = [
    ...SERVICES.flatMap((service) => [`${service}.cancel`, `${service}.parcel`]),
    ...messages.map(({ service, name }) => `${service}.${name}`),
    ...events.map(({ from, name }) => `events.${name}.${from}`),
  ];
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
  expect([...messages, ...events].filter(({ name }) => !/^\w+$/.test(name))).toEqual([]);
});

describeWithNats('the permissions, on a real broker', () => {
  let url;

  async function joinAs(user, pass = passwordOf(user)) {
    const connection = await connect({ servers: url, user, pass, reconnect: false });
    onCleanUp(() => connection.close());
    return connection;
  }

  /** The subjects that reach `listener`, through any of `patterns`, when `speaker` publishes all of them. */
  async function passing(speaker, listener, patterns, queue) {
    const [from, to] = [await joinAs(speaker), await joinAs(listener)];
    const heard = new Set();
    const callback = (error, { subject }) => error || heard.add(subject);
    for (const pattern of patterns) to.subscribe(pattern, { queue, callback });
    await to.flush();
    for (const subject of SUBJECTS) from.publish(subject);
    await from.flush();
    await to.flush();
    await Promise.all([from.close(), to.close()]);
    return heard;
  }

  beforeAll(async () => {
    const users = [...natsUsers(passwordOf), { user: 'unbound', password: passwordOf('unbound') }];
    url = await startNats(`authorization: ${JSON.stringify({ users })}`);
  });
  afterAll(cleanUp);

  test.each([...SERVICES])(
    '%s publishes what the contracts give it, and nothing in another name',
    async (service) => {
      expect(await passing(service, 'unbound', ['>'])).toEqual(
        subjectsWhere(([, sender]) => sender === service),
      );
    },
  );

  test.each([...SERVICES])(
    '%s hears what is meant for it and no more, however it subscribes',
    async (service) => {
      const meant = subjectsWhere(([, , listeners]) => listeners.includes(service));
      const wildcards = [
        '>',
        '*.>',
        '*.*.*.*',
        'sluice.>',
        'sluice.events.>',
        'sluice.*.*.*',
        '_INBOX.>',
        `_INBOX.*.${service}.>`,
      ];
      for (const queue of [undefined, 'vault'])
        expect(await passing('unbound', service, [...SUBJECTS, ...wildcards], queue)).toEqual(meant);
    },
  );

  test('the gateway opens no secret, and only auth opens a sign-in', async () => {
    const opened = {};
    for (const service of SERVICES) {
      const subjects = await passing(service, 'vault', ['sluice.vault.>']);
      for (const subject of [...subjects].filter((each) => each.includes('.open_')))
        (opened[subject.split('.')[2]] ??= []).push(service);
    }
    expect(opened).toEqual({ open_secrets: ['auth', 'connectors'], open_owned_secret: ['auth'] });
  });

  test("nobody gets in without a password, or with another service's", async () => {
    await expect(connect({ servers: url })).rejects.toThrow('Authorization Violation');
    await expect(joinAs('vault', passwordOf('gateway'))).rejects.toThrow('Authorization Violation');
  });
});
