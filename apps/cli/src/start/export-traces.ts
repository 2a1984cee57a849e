import { defaultTextMapGetter, ROOT_CONTEXT, SpanKind, SpanStatusCode } from '@opentelemetry/api';
import { setGlobalErrorHandler, W3CTraceContextPropagator } from '@opentelemetry/core';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { log, type Origin, type Span, tracing, VERSION } from '@sluice/runtime';

/** Sends spans where the standard `OTEL_` variables say. The result sends the last ones. */
export function exportTraces(serviceName: string): () => Promise<void> {
  setGlobalErrorHandler((error) => log.warn({ cause: (error as Error).message }, 'traces were not exported'));
  const provider = new BasicTracerProvider({
    resource: resourceFromAttributes({ 'service.name': serviceName, 'service.version': VERSION }).merge(
      detectResources({ detectors: [envDetector] }),
    ),
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
  });
  const tracer = provider.getTracer('sluice', VERSION);
  const propagator = new W3CTraceContextPropagator();

  tracing.startSpan = (service: string, name: string, origin: Origin): Span => {
    const { requestId } = origin;
    const span = tracer.startSpan(
      name,
      { kind: SpanKind.SERVER, attributes: { 'sluice.service': service, 'sluice.request_id': requestId } },
      propagator.extract(ROOT_CONTEXT, origin, defaultTextMapGetter),
    );
    const { traceId, spanId, traceFlags } = span.spanContext();
    return {
      origin: { requestId, traceparent: `00-${traceId}-${spanId}-0${traceFlags & 1}` },
      end: (attributes, errorCode): void => {
        span.setAttributes({ ...attributes, 'error.type': errorCode });
        if (errorCode) span.setStatus({ code: SpanStatusCode.ERROR });
        span.end();
      },
    };
  };
  return () => provider.shutdown().catch(() => log.warn('the last traces were not exported'));
}
