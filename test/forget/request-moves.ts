/** The simulation's moves that answer a person's request. */
import { expect } from 'vitest';
import { idsOf } from '../../src/platform/lists.js';
import { DAY, MINUTE, toIso } from '../../src/platform/time.js';
import type { Driver } from './driver.js';
import type { ModelUser, Said } from './model.js';

export const EMAILS = ['one@example.org', 'two@example.org'];

/** Finds everybody who has the address in a live message, and nobody who cannot have it anywhere. */
export async function search(driver: Driver, users: ModelUser[]) {
  const [email, [{ tenant }]] = [driver.pick(EMAILS), users];
  const { status, body } = await driver.change({ tenant }, 'crm', 'POST', '/people/search', {
    value: email.toUpperCase(),
  });
  expect([status, body.complete]).toEqual([200, true]);
  const idsWith = (candidates: (user: ModelUser) => Said[]) =>
    users.filter((user) => candidates(user).some((said) => said.email === email)).map(({ userId }) => userId);
  const found = body.items.map(({ userId }) => userId);
  expect(found).toEqual(expect.arrayContaining(idsWith((user) => user.memories)));
  expect(idsWith((user) => user.said.filter((said) => user.hold || user.mayBeQuoted(said)))).toEqual(
    expect.arrayContaining(found),
  );
  if (found.length > 0) driver.count('person found');
}

export async function correct(driver: Driver, user: ModelUser) {
  if (user.memories.length === 0) return;
  const [said, marker, email] = [
    driver.pick(user.memories),
    driver.marker(),
    driver.pick([...EMAILS, undefined]),
  ];
  const reply = await driver.change(user, 'crm', 'PATCH', `/memories/${said.id}`, {
    text: `the note ${marker} ${email ?? ''}`,
  });
  expect([reply.status, reply.body.id], reply.text).toEqual([200, said.id]);
  user.correct(said, { marker, email });
  driver.count('corrected');
}

export async function deleteEverywhere(driver: Driver, users: ModelUser[]) {
  const selector = driver.pick<Record<string, string>>([
    ...EMAILS.map((value) => ({ value })),
    { after: toIso(driver.time.now - driver.pick([MINUTE, 10 * DAY])) },
  ]);
  const { status, text, body } = await driver.change(
    { tenant: users[0].tenant },
    'crm',
    'POST',
    '/deletions',
    { ...selector, everywhere: true },
  );
  expect([200, 202], text).toContain(status);
  expect([body.status === 'completed', body.status === 'held' && !users.some(({ hold }) => hold)]).toEqual([
    body.receipt !== null,
    false,
  ]);
  for (const user of users) user.forget(selector);
  driver.count(`deletion everywhere ${body.status}`);
}

/** Returns whether the guest was merged. */
export async function merge(driver: Driver, guest: ModelUser, user: ModelUser) {
  // A copy cannot know the tag or the agent of a source that has aged out, which the model would need.
  for (const said of guest.said.filter(
    (other) => guest.mayBeQuoted(other) && !guest.memories.includes(other),
  )) {
    expect([204, 404]).toContain(
      (await driver.change(guest, 'crm', 'DELETE', `/memories/${said.id}?`)).status,
    );
    said.deleted = true;
  }
  const { status, text, body } = await driver.change(
    { tenant: guest.tenant },
    'crm',
    'POST',
    '/people/merge',
    { from: guest.userId, into: user.userId },
  );
  const refusal = !guest.exists || guest.erasure ? 404 : user.answerTo() === 409 ? 409 : undefined;
  expect(refusal ? [refusal] : [200, 202], text).toContain(status);
  if (refusal) return false;
  expect(body.status === 'held').toBe(Boolean(guest.hold));

  const latest = [...guest.stated, ...user.stated].toSorted((a, b) => a.at - b.at).at(-1);
  const staysCurrent = [...guest.facts, ...user.facts].includes(latest) && !latest.superseded;
  user.takeCopies(guest, body.ids);
  guest.beginErasure(body.erasure.id);

  // Of an earlier fact, the model cannot tell whether a later one that has since gone still ends it.
  const current = idsOf((await driver.read(user, 'GET', '/facts?limit=500')).items);
  if (staysCurrent) expect(current).toEqual([body.ids[latest.id] ?? latest.id]);
  expect(idsOf(user.facts.filter(({ superseded }) => !superseded))).toEqual(expect.arrayContaining(current));
  for (const fact of user.stated) fact.superseded = !current.includes(fact.id);
  driver.count('merged');
  return true;
}
