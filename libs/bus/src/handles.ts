import { EventPattern, MessagePattern } from '@nestjs/microservices';
import { PARAM_ARGS_METADATA } from '@nestjs/microservices/constants.js';
import type { BusEvent, Message } from '@sluice/contracts';
import type { BusContext } from './request.ts';
import { eventPatternOf, patternOf } from './subjects.ts';

type Checked<Shape> = <Method extends Shape>(
  target: object,
  key: string,
  descriptor: TypedPropertyDescriptor<Method>,
) => void;

type Answer<Output> = Output extends null ? null | void : Output;

/** Makes a controller's method answer a message or an operation. The compiler checks it against the contract. */
export function Handles<Input, Output, Update>(
  message: Message<Input, Output, Update>,
): Checked<(input: Input, context: BusContext<Update>) => Answer<Output> | Promise<Answer<Output>>> {
  return (target, key, descriptor) => {
    // By default Nest passes only the payload. With an empty list of parameters it passes both arguments as they are.
    Reflect.defineMetadata(PARAM_ARGS_METADATA, {}, target.constructor, key);
    MessagePattern(patternOf(message), {
      addressed: message.addressed,
      service: message.service,
      name: message.name,
    })(target, key, descriptor);
  };
}

/** A service has at most one listener for each event. */
export function Hears<Payload>(
  event: BusEvent<Payload>,
): Checked<(payload: Payload) => void | Promise<void>> {
  return EventPattern(eventPatternOf(event)) as MethodDecorator;
}
