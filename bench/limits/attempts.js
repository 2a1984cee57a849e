/** A tool call over REST. Gives the reply's text, or throws with it. */
export async function callOverRest({ url, key }, tool, input) {
  const response = await fetch(`${url}/api/v1/workspaces/default/tools/${tool}/call`, {
    method: 'POST',
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
    body: `{"arguments":${input}}`,
  });
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  return text;
}

/** Throws unless `attempt` fails with a message that names `variable`. */
export async function expectRefusal(variable, attempt) {
  const refusal = await attempt.then(
    () => 'no refusal',
    (error) => error.message,
  );
  if (!refusal.includes(variable)) throw new Error(`past ${variable}: ${refusal.slice(0, 300)}`);
}
