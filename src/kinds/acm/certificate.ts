import {
  ackArn,
  all,
  byAdoptionFields,
  convert,
  defineKind,
  into,
  noField,
  toolOnly,
  untilDiscovered,
  withheld,
} from '../../mapping/index.js';

const NO_IMPORT = 'A certificate and its private key are never written to a manifest. ACM keeps the imported ones.';
const ON_REQUEST = noField('It applied when the certificate was requested, and the controller leaves it as it is.');

// The listing shows only RSA_2048 certificates unless it is told otherwise.
const KEY_TYPES = 'RSA_1024,RSA_2048,RSA_3072,RSA_4096,EC_prime256v1,EC_secp384r1,EC_secp521r1';

export default defineKind('Certificate', {
  facts: { arn: ackArn({ live: 'CertificateArn' }) },
  identity: byAdoptionFields({ arn: 'arn' }),
  awsOwned: { live: 'ManagedBy' },
  changedOnlyBy: /^(aws_acm_|AWS::CertificateManager::)/,
  fields: {
    certificateAuthorityARN: 'rewritten',
    domainName: 'rewritten',
    options: 'rewritten',
    subjectAlternativeNames: 'rewritten',
    keyAlgorithm: 'kept',
    domainValidationOptions: 'ignored',
    certificate: withheld(NO_IMPORT),
    certificateARN: withheld('It names a certificate to import over.'),
    certificateChain: withheld(NO_IMPORT),
    exportTo: withheld('It would copy the private key into the cluster.'),
    privateKey: withheld(NO_IMPORT),
  },
  holds: [untilDiscovered('The controller compares it with what ACM filled in.')],

  terraform: {
    sources: [
      {
        type: 'aws_acm_certificate',
        attributes: { id: 'arn', arn: 'arn' },
        rules: {
          ...all(['certificate_body', 'certificate_chain', 'private_key'], noField(NO_IMPORT)),
          domain_validation_options: toolOnly('It reports the records that prove control of the domain.'),
          validation_option: 'domainValidationOptions',
          validation_method: ON_REQUEST,
          options: into('options', { export: ON_REQUEST }),
          early_renewal_duration: toolOnly('It tells Terraform when to renew a private certificate.'),
        },
      },
    ],
    leavesAlone: { aws_acm_certificate_validation: 'It only makes Terraform wait until the certificate is issued.' },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::CertificateManager::Certificate',
        attributes: { Ref: 'arn', CertificateArn: 'arn' },
        rules: {
          CertificateTransparencyLoggingPreference: 'options.certificateTransparencyLoggingPreference',
          DomainValidationOptions: into('domainValidationOptions', {
            HostedZoneId: toolOnly('It tells CloudFormation where to put the validation record.'),
          }),
          ...all(['CertificateExport', 'CertificateUsage', 'RootHierarchyType', 'ValidationMethod'], ON_REQUEST),
        },
      },
    ],
  },

  live: {
    find: [
      {
        call: `acm list-certificates --includes keyTypes=${KEY_TYPES}`,
        each: 'CertificateSummaryList[].CertificateArn',
        as: 'arn',
      },
    ],
    reads: [
      {
        call: 'acm describe-certificate --certificate-arn {arn}',
        pick: 'Certificate',
        absent: ['ResourceNotFoundException'],
      },
      { as: 'Tags', call: 'acm list-tags-for-certificate --certificate-arn {arn}', pick: 'Tags' },
    ],
    // ACM reports RSA_2048 as RSA-2048.
    rules: { KeyAlgorithm: convert('keyAlgorithm', (algorithm) => algorithm.string()?.replace('-', '_')) },
    match: ['domainName'],
  },
});
