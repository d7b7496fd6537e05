//! The report as a FHIR R4 bundle. It holds observations, and never a diagnosis.

use serde_json::{Value as Json, json};

use super::finding::{Amount, Finding, Value, code};
use super::{EyeReport, Report};
use crate::Evidence;
use crate::exam::Eye;
use crate::pack::sha256_hex;

const SNOMED: &str = "http://snomed.info/sct";
const HL7: &str = "http://terminology.hl7.org/CodeSystem";
/// No public code system has these findings.
const FINDINGS: &str = "urn:kerascreen:finding";
const VERDICTS: &str = "urn:kerascreen:verdict";

impl Report {
    pub fn to_fhir(&self) -> String {
        let mut bundle = Bundle {
            report: self,
            entries: Vec::new(),
        };
        let devices: Vec<Json> = (self.models.iter().map(|it| bundle.add(device(it)))).collect();
        let mut results = Vec::new();
        for eye in &self.eyes {
            for finding in &eye.findings {
                let model =
                    (self.models.iter()).position(|it| Some(it) == finding.evidence.as_ref());
                let observation = bundle.observation(eye, finding, model.map(|it| &devices[it]));
                results.push(bundle.add(observation));
            }
        }
        bundle.add(json!({
            "resourceType": "DiagnosticReport",
            "meta": bundle.labels(true),
            "status": "preliminary",
            "category": [concept(SNOMED, "394594003", "Ophthalmology")],
            "code": concept(FINDINGS, "report", "Corneal screening"),
            "subject": bundle.subject(),
            "issued": self.issued,
            "result": results,
            "conclusion": self.note,
        }));
        bundle.entries.rotate_right(1);
        let mut json = json!({
            "resourceType": "Bundle",
            "meta": bundle.labels(true),
            "type": "collection",
            "timestamp": self.issued,
            "entry": bundle.entries,
        });
        prune(&mut json);
        format!("{json:#}\n")
    }
}

struct Bundle<'a> {
    report: &'a Report,
    entries: Vec<Json>,
}

impl Bundle<'_> {
    /// Returns a reference to it.
    fn add(&mut self, resource: Json) -> Json {
        let Report { issued, note, .. } = self.report;
        // A version 8 UUID, so that the same report always gives the same bundle.
        let hash = sha256_hex(format!("{issued}{note}{}", self.entries.len()).as_bytes());
        let [a, b, c, d, e] = [0..8, 8..12, 12..15, 15..18, 18..30].map(|it| &hash[it]);
        let url = format!("urn:uuid:{a}-{b}-8{c}-8{d}-{e}");
        (self.entries).push(json!({ "fullUrl": url, "resource": resource }));
        json!({ "reference": url })
    }

    fn subject(&self) -> Json {
        json!({ "identifier": { "value": self.report.reference } })
    }

    fn labels(&self, is_by_software: bool) -> Json {
        let label =
            |system: &str, code: &str| json!({ "system": format!("{HL7}/{system}"), "code": code });
        json!({ "security": [
            is_by_software.then(|| label("v3-ObservationValue", "AIAST")),
            self.report.demonstration.map(|_| label("v3-ActReason", "HTEST")),
        ] })
    }

    fn observation(&self, eye: &EyeReport, finding: &Finding, device: Option<&Json>) -> Json {
        let site = match eye.eye {
            Some(Eye::Right) => concept(SNOMED, "1290032005", eye.title),
            Some(Eye::Left) => concept(SNOMED, "1290031003", eye.title),
            _ => json!({ "text": eye.title }),
        };
        let headline = finding.headline.as_deref().unwrap_or_default();
        let (value, absence) = match &finding.verdict {
            Some(verdict) => (Some(concept(VERDICTS, verdict, headline)), None),
            None => (None, Some(json!({ "text": headline }))),
        };
        let input = (finding.source.as_ref()).and_then(|it| Value::text("Input", it));
        // Not as notes, which are markdown.
        let cautions = (finding.cautions.iter()).filter_map(|it| Value::text("Caution", it));
        let values = (input.into_iter().chain(finding.values.clone())).chain(cautions);
        json!({
            "resourceType": "Observation",
            "meta": self.labels(device.is_some()),
            "status": "preliminary",
            "category": [concept(&format!("{HL7}/observation-category"), "exam", "Exam")],
            "code": concept(FINDINGS, &code(finding.kind), finding.title),
            "subject": self.subject(),
            "effectiveDateTime": finding.date,
            "issued": self.report.issued,
            "valueCodeableConcept": value,
            "dataAbsentReason": absence,
            "bodySite": site,
            "method": { "text": finding.evidence.as_ref().map(|it| &it.line) },
            "device": device,
            "component": Vec::from_iter(values.map(component)),
        })
    }
}

fn device(model: &Evidence) -> Json {
    json!({
        "resourceType": "Device",
        "deviceName": [{ "name": model.pack, "type": "model-name" }],
        "type": { "text": "KeraScreen model or rule" },
        "version": [{ "value": model.version }],
    })
}

fn concept(system: &str, code: &str, text: &str) -> Json {
    json!({ "coding": [{ "system": system, "code": code }], "text": text })
}

fn component(value: Value) -> Json {
    let (key, content) = match value.amount {
        None => ("valueString", value.shown.into()),
        Some(Amount { range, ucum }) => {
            let [low, high] = range.map(|it| {
                let value = (it * 1e6).round() / 1e6;
                json!({ "value": value, "system": "http://unitsofmeasure.org", "code": ucum })
            });
            if low == high {
                ("valueQuantity", low)
            } else {
                ("valueRange", json!({ "low": low, "high": high }))
            }
        }
    };
    json!({ "code": { "text": value.name }, key: content })
}

/// FHIR forbids null, and empty text, lists and objects. Returns whether anything is left.
fn prune(json: &mut Json) -> bool {
    match json {
        Json::Null => false,
        Json::String(text) => !text.is_empty(),
        Json::Array(items) => {
            items.retain_mut(prune);
            !items.is_empty()
        }
        Json::Object(fields) => {
            fields.retain(|_, it| prune(it));
            !fields.is_empty()
        }
        Json::Bool(_) | Json::Number(_) => true,
    }
}
