import { amend, type HttpReply, jsonReply, type Patch } from './patch.js';

function notFound(code: string): HttpReply {
  const reply = jsonReply({ Type: 'User', message: 'There is none.' });
  return { ...reply, status: 404, headers: { ...reply.headers, 'x-amzn-errortype': code } };
}

/** A call names an alias in its query, or after the function's name. */
function aliasIn(path: string): string | undefined {
  return /(?:[?&]Qualifier=|\/functions\/[\w-]+:)([\w-]+)/.exec(decodeURIComponent(path))?.[1];
}

/** moto leaves out some defaults, and answers for an alias with what belongs to its function. */
export function lambdaPatches(): Record<string, Patch> {
  return {
    'lambda:GetFunction': async (_, forward) =>
      amend(await forward(), 'Configuration', ({ FunctionName, LoggingConfig }) => ({
        LoggingConfig: LoggingConfig ?? { LogFormat: 'Text', LogGroup: `/aws/lambda/${FunctionName}` },
      })),

    'lambda:GetEventSourceMapping': async (_, forward) => {
      const reply = await forward();
      if (reply.status >= 300) return reply;
      return jsonReply({ MaximumBatchingWindowInSeconds: 0, ...JSON.parse(reply.body.toString()) });
    },

    'lambda:GetProvisionedConcurrencyConfig': async () => notFound('ProvisionedConcurrencyConfigNotFoundException'),

    'lambda:GetFunctionEventInvokeConfig': async ({ path }, forward) =>
      aliasIn(path) ? notFound('ResourceNotFoundException') : forward(),

    'lambda:GetPolicy': async ({ path }, forward) => {
      const [reply, alias] = [await forward(), aliasIn(path)];
      if (reply.status !== 200 || !alias) return reply;
      const policy: { Statement: { Resource: string }[] } = JSON.parse(JSON.parse(reply.body.toString()).Policy);
      const Statement = policy.Statement.filter(({ Resource }) => Resource.endsWith(`:${alias}`));
      return jsonReply({ Policy: JSON.stringify({ ...policy, Statement }) });
    },
  };
}
