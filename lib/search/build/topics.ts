import { terms } from '../text/tokens.ts';

/**
 * Common subjects of agents, and the words that people use when they mean them. An agent whose name or description has
 * a word before the colon also answers to the words after it. This matters most for an agent of a line or two.
 */
const TOPICS = `
security: vulnerability exploit attacker injection xss csrf owasp cve password secret credential login authentication encryption breach harden
penetration pentest: exploit attack attacker hack vulnerability bypass
authentication: login logout signup password session oauth jwt sso token mfa
database sql dba: query table index schema join migration postgres mysql sqlite transaction column row replication
frontend: react vue angular css html component browser page button form layout responsive modal ui
css: style layout flexbox grid responsive tailwind sass animation margin padding
react: component hook jsx props state render redux
backend: api server endpoint service database queue rest authentication
api: endpoint rest openapi swagger graphql pagination versioning webhook
ui: screen layout mockup wireframe color typography font button figma theme visual
ux usability: user interview persona journey usability onboarding confusing abandon survey
accessibility: wcag aria screen reader keyboard contrast focus blind disability alt
mobile: ios android iphone phone tablet swift kotlin flutter
ios swift: iphone ipad swiftui xcode uikit apple
android kotlin: jetpack compose gradle coroutine ktor
devops: ci cd pipeline deploy docker kubernetes terraform jenkins infrastructure ansible nginx
deployment deploy: release rollout rollback canary pipeline staging downtime ci cd
cloud: aws azure gcp region serverless lambda s3 ec2 vpc premises
kubernetes: pod helm cluster ingress kubectl namespace eks gke aks
docker container: dockerfile image compose container registry
terraform: hcl module state provider provision infrastructure
network: dns tcp vpn firewall routing subnet cdn latency bandwidth packet proxy tls
incident: outage postmortem downtime oncall pager breach emergency
sre reliability: slo sla uptime availability outage toil oncall
observability monitoring: metric alert dashboard tracing logging prometheus grafana datadog
performance: slow fast latency throughput profile bottleneck cpu memory cache speed
test qa: coverage mock assertion jest pytest vitest playwright cypress flaky regression
documentation: readme guide tutorial docstring changelog reference manual explain
refactor: duplicate simplify extract readable complexity cleanup smell
legacy modernize: outdated old upgrade migrate rewrite deprecated cobol
dependency: package npm pip upgrade outdated version lockfile conflict
git: branch merge rebase conflict commit history cherry
build bundler: webpack vite bundle compile gradle bazel rebuild
cli: terminal command flag argument subcommand shell
architecture: monolith microservice scalability coupling boundary structure tradeoff
websocket realtime: live instant chat push polling socket notification
python: django flask fastapi pip pytest pandas asyncio
javascript: node npm promise async browser
typescript: type generic tsconfig interface
java: spring maven jvm hibernate gradle
golang: goroutine channel
rust: cargo borrow lifetime crate tokio ownership
csharp dotnet: nuget linq blazor asp
php: laravel symfony composer
ruby: rails gem rspec
etl: pipeline warehouse airflow spark kafka dbt ingest
analytics: dashboard metric kpi report chart funnel retention
scientist statistics: regression hypothesis significance correlation predict forecast experiment
ml: model training inference dataset pytorch tensorflow neural classifier prediction
llm: prompt rag embedding gpt claude chatbot hallucination token finetune
nlp: text sentiment entity classification translation language
payment billing: stripe checkout subscription invoice refund card paypal charge
blockchain: solidity ethereum contract wallet nft defi web3
game: unity unreal godot player multiplayer sprite shader
embedded firmware: microcontroller rtos arduino stm32 esp32 interrupt sensor
seo: google ranking keyword sitemap backlink organic traffic
marketing marketer: campaign audience brand newsletter launch social advertising lead
copywriter: headline tagline slogan copy landing
legal lawyer: contract terms privacy policy liability license gdpr trademark nda
compliance: gdpr hipaa soc pci regulation audit
finance financial: budget revenue expense cash invest stock tax accounting
sales: prospect deal lead demo crm quota
product: roadmap feature prioritize prd backlog
scrum agile: sprint standup retrospective velocity backlog
translation localization internationalization: locale language translate spanish french german japanese chinese
research: paper literature study source survey evidence
travel trip: flight hotel vacation holiday itinerary destination visit booking
weather: forecast rain temperature snow wind
recipe cooking food: meal dinner ingredient dish bake restaurant diet
fitness workout: exercise gym muscle training weight
health medical: symptom doctor patient disease drug clinical
job career: resume cv hiring interview salary recruiter employer
shopping: buy price discount deal purchase gift store
news: headline article latest event
music: song playlist album artist chord lyrics
image photo: picture illustration drawing logo crop
video: youtube clip footage subtitle transcript movie
education tutor: learn course lesson quiz student teach exam
trading investment: stock portfolio share crypto bitcoin dividend
property estate: house apartment rent mortgage
email: inbox mail reply newsletter
writer editor: essay article blog draft proofread grammar rewrite`;

let topics: Map<string, string[]> | undefined;

/** The terms that people use for a subject. */
export function topicTerms(subject: string): string[] {
  topics ??= new Map(
    TOPICS.trim()
      .split('\n')
      .flatMap((line) => {
        const [subjects = '', related = ''] = line.split(':');
        return terms(subjects).map((term) => [term, terms(related).filter((other) => other !== term)] as const);
      }),
  );
  return topics.get(subject) ?? [];
}
