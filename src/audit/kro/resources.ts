import { allControllers, findCrd } from '../../catalog/catalog.js';
import { propertyOf, serviceOf } from '../../catalog/schema.js';
import { isJsonObject, type Json, type JsonObject } from '../../model/json.js';
import { listAt, objectAt } from '../documents.js';
import { Expressions } from './expressions.js';
import { adoptionFieldsText } from './members.js';
import { idFault } from './names.js';
import { type Declared, defaultOf } from './simple-schema.js';
import type { Parser } from './syntax.js';
import type { Variables } from './type-check.js';
import { DYN, FLAG, listOf, mapOf, TEXT, type Type, WHOLE } from './types.js';

const METADATA: Type = {
  type: 'object',
  properties: {
    ...Object.fromEntries(['name', 'namespace', 'generateName', 'uid', 'resourceVersion'].map((name) => [name, TEXT])),
    ...Object.fromEntries(['creationTimestamp', 'deletionTimestamp', 'ownerReferences'].map((name) => [name, DYN])),
    generation: WHOLE,
    finalizers: listOf(TEXT),
    labels: mapOf(TEXT),
    annotations: mapOf(TEXT),
  },
};

/** Checks the resources and the status of one graph. */
export class GraphBody {
  readonly #variables = new Map<string, Type>();
  readonly #ids = new Set<string>();

  constructor(
    private readonly resources: readonly JsonObject[],
    spec: Declared,
    private readonly parser: Parser,
    private readonly faults: string[],
  ) {
    this.#variables.set('schema', objectType(spec, DYN));
    for (const resource of resources) {
      const fault = idFault(resource.id, this.#ids);
      if (fault) faults.push(`the id ${JSON.stringify(resource.id ?? '')} ${fault}.`);
      if (typeof resource.id !== 'string' || resource.id === 'schema') continue;
      this.#ids.add(resource.id);
      const isList = resource.forEach !== undefined || objectAt(resource, 'externalRef', 'metadata').selector;
      this.#variables.set(resource.id, isList ? listOf(typeOf(resource)) : typeOf(resource));
    }
  }

  /** Gives the ids that each resource depends on. */
  checkResources(): Map<string, string[]> {
    const needs = this.resources.map((resource) => [String(resource.id), this.#checkResource(resource)] as const);
    return new Map(needs.map(([id, reads]) => [id, reads.filter((name) => this.#ids.has(name))]));
  }

  checkStatus(json: Json | undefined, path: string): void {
    if (typeof json === 'object' && json !== null) {
      for (const [key, child] of Object.entries(json)) this.checkStatus(child, `${path}.${key}`);
    } else if (json !== undefined) {
      const expressions = this.#expressions(this.#variables);
      expressions.checkTree(json, DYN, path);
      if (![...expressions.reads].some((name) => this.#ids.has(name))) this.faults.push(`${path} reads no resource.`);
    }
  }

  #checkResource(resource: JsonObject): string[] {
    const { id, template, externalRef } = resource;
    const outer = this.#expressions(this.#variables);
    for (const condition of listAt(resource, 'includeWhen')) {
      outer.checkStandalone(condition, FLAG, `${id}.includeWhen`);
    }
    const own = new Map([[resource.forEach ? 'each' : String(id), typeOf(resource)]]);
    for (const condition of listAt(resource, 'readyWhen')) {
      this.#expressions(own).checkStandalone(condition, FLAG, `${id}.readyWhen`);
    }

    const iterators = this.#iteratorsOf(resource, outer);
    const variables = new Map([...this.#variables, ...iterators]);
    const inner = this.#expressions(variables);
    if (isJsonObject(template) === isJsonObject(externalRef)) {
      this.faults.push(`${id} must have either a template or an externalRef.`);
    } else if (isJsonObject(template)) {
      inner.checkTree(template, typeOf(resource), String(id));
      this.#checkHeader(String(id), template, [...iterators.keys()], variables);
    } else {
      inner.checkTree(externalRef, DYN, String(id));
    }
    return [...outer.reads, ...inner.reads];
  }

  #iteratorsOf(resource: JsonObject, expressions: Expressions): Map<string, Type> {
    const iterators = new Map<string, Type>();
    for (const [name, list] of listAt(resource, 'forEach').flatMap((loop) => Object.entries(objectAt(loop)))) {
      const fault = idFault(name, new Set([...this.#ids, ...iterators.keys()]));
      if (fault) this.faults.push(`the forEach variable "${name}" of ${resource.id} ${fault}.`);
      iterators.set(name, expressions.checkStandalone(list, listOf(DYN), `${resource.id}.forEach`).items ?? DYN);
    }
    return iterators;
  }

  #checkHeader(id: string, template: JsonObject, iterators: readonly string[], variables: Variables): void {
    const { apiVersion, kind, metadata } = template;
    const isLiteral = (json: Json | undefined): boolean => typeof json === 'string' && !json.includes('${');
    if (!isLiteral(apiVersion) || !isLiteral(kind) || !isJsonObject(metadata)) {
      this.faults.push(`${id} needs a literal apiVersion and kind, and a map of metadata.`);
      return;
    }
    const service = serviceOf(template.apiVersion) ?? '';
    if (allControllers().has(service) && findCrd(service, String(kind))?.apiVersion !== apiVersion) {
      this.faults.push(`${id} is a ${kind} of ${apiVersion}, for which there is no CRD.`);
    }
    if (Object.keys(objectAt(metadata, 'labels')).some((label) => label.startsWith('kro.run/'))) {
      this.faults.push(`${id} has a label under kro.run/, which is kro's own.`);
    }

    const inName = this.#readsOf([metadata.name ?? '', metadata.namespace ?? ''], variables);
    for (const iterator of iterators.filter((name) => !inName.has(name))) {
      this.faults.push(`${id} does not use the forEach variable ${iterator} in its name.`);
    }
    const reads = this.#readsOf(adoptionFieldsText(template), variables);
    // Beside `adopt`, the other fields are the inputs from which the identifier is worked out.
    const isIdentifier = (path: string): boolean =>
      !reads.has('schema.spec.adopt') || path.startsWith('schema.spec.adopt.');
    for (const path of [...reads].filter(isIdentifier)) {
      const [root = '', ...names] = path.split('.');
      const field = names.reduce<Declared | undefined>(propertyOf, variables.get(root));
      if (field && defaultOf(field) !== undefined) {
        this.faults.push(`${id} takes its adoption-fields from ${path}, whose default could adopt the wrong resource.`);
      }
    }
  }

  /** Its faults are reported with the rest of the template. */
  #readsOf(json: Json | undefined, variables: Variables): ReadonlySet<string> {
    const expressions = new Expressions(this.parser, variables, []);
    expressions.checkTree(json, DYN, '');
    return expressions.reads;
  }

  #expressions(variables: Variables): Expressions {
    return new Expressions(this.parser, variables, this.faults);
  }
}

/** Only ACK's CRDs are bundled, so any other kind may have any field. */
function typeOf(resource: JsonObject): Type {
  const object = objectAt(resource.template ?? resource.externalRef);
  const crd = findCrd(serviceOf(object.apiVersion) ?? '', String(object.kind));
  return crd ? objectType(crd.spec, crd.status) : DYN;
}

function objectType(spec: Type, status: Type): Type {
  return { type: 'object', properties: { apiVersion: TEXT, kind: TEXT, metadata: METADATA, spec, status } };
}
