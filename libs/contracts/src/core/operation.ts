import type { z } from 'zod';
import type { Caller } from '../access/caller.ts';
import type { ErrorCode } from './errors.ts';
import type { Message, ServiceName } from './message.ts';

type HttpMethod = 'GET' | 'POST' | 'PUT' | 'DELETE';

/** Who may call: anyone, any credential of the workspace, any person in it, or its admins. */
export type Access = 'public' | 'agent' | 'member' | 'admin';

/** What an audit record says that an operation was about. */
export interface AuditSubject {
  source?: string;
  target?: string;
}

interface Declaration<Input extends z.ZodObject, Output extends z.ZodType> {
  /** Also its name as an MCP tool and as an OpenAPI operation. */
  name: string;
  summary: string;
  service: ServiceName;
  /** Under `/api/v1`. `:workspace` selects the caller's workspace; any other parameter is a field of `input`. */
  http: `${HttpMethod} /${string}`;
  access: Access;
  input: Input;
  output: Output;
  errors: readonly ErrorCode[];
  /** In every agent's tool list. An agent reaches its other operations through `call_tool`. */
  listed?: true;
  /** The part of `input` that its tool describes, since every agent pays for each token of that. */
  toolInput?: z.ZodObject;
  /** Once the person has a password, a token stored on disk is not enough. */
  needsSignIn?: true;
  /** The console page where a person does this, from the path's fields alone. An agent that tries gets the link. */
  page?(this: void, input: z.output<Input>, workspace: string): string;
  /** Answers with a `Session`, and is recorded as a sign-in. */
  opensSession?: true;
  /** Keeps the arguments out of the audit record's hash. */
  takesPassword?: true;
  /** For an operation that waits on a source. */
  timeoutMs?: number;
  about?(this: void, input: z.output<Input>): AuditSubject;
  /** For what only the answer tells. */
  aboutOutput?(this: void, output: z.output<Output>): AuditSubject;
}

/** What an operation's handler receives, once the gateway has checked access and parsed the input. */
export interface Invocation<Input> {
  caller: Caller;
  input: Input;
  /** The start of every link. */
  publicUrl: string;
  /** The network address of a REST caller. */
  address?: string;
}

/** What the handler of a public operation receives. */
type PublicInvocation<Input> = Required<Omit<Invocation<Input>, 'caller'>>;

export interface Operation<
  Input extends z.ZodObject = z.ZodObject,
  Output extends z.ZodType = z.ZodType,
  Received = Invocation<z.output<Input>>,
>
  extends Declaration<Input, Output>, Message<Received, z.output<Output>> {
  method: HttpMethod;
  path: string;
  pathFields: readonly string[];
  /** Whether the other fields travel as a JSON body rather than in the query. */
  hasBody: boolean;
}

export type PublicOperation<
  Input extends z.ZodObject = z.ZodObject,
  Output extends z.ZodType = z.ZodType,
> = Operation<Input, Output, PublicInvocation<z.output<Input>>>;

export function isPublic(operation: Operation | PublicOperation): operation is PublicOperation {
  return operation.access === 'public';
}

export const API_ROOT = '/api/v1';

export function defineOperation<Input extends z.ZodObject, Output extends z.ZodType>(
  declaration: Declaration<Input, Output>,
): Operation<Input, Output> {
  return withRoute(declaration);
}

/** An operation with no caller. It is on REST only. */
export function definePublicOperation<Input extends z.ZodObject, Output extends z.ZodType>(
  declaration: Omit<Declaration<Input, Output>, 'access'>,
): PublicOperation<Input, Output> {
  return withRoute({ ...declaration, access: 'public' });
}

function withRoute<Input extends z.ZodObject, Output extends z.ZodType, Received>(
  declaration: Declaration<Input, Output>,
): Operation<Input, Output, Received> {
  const [method, path] = declaration.http.split(' ') as [HttpMethod, string];
  return {
    ...declaration,
    from: ['gateway'],
    method,
    path: API_ROOT + path,
    pathFields: path.match(/(?<=:)(?!workspace\b)\w+/g) ?? [],
    hasBody: method === 'POST' || method === 'PUT',
  };
}
