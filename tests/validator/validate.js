// Runs Khronos's glTF validator on every .glb, .gltf and .vrm below a folder, and fails on any error.
'use strict';
const fs = require('fs');
const path = require('path');
const validator = require(path.join(process.env.SINEW_VALIDATOR, 'node_modules', 'gltf-validator'));

function modelsBelow(folder) {
    return fs.readdirSync(folder, {withFileTypes: true}).flatMap((entry) => {
        const file = path.join(folder, entry.name);
        if (entry.isDirectory()) {
            return modelsBelow(file);
        }
        return /\.(glb|gltf|vrm)$/.test(file) ? [file] : [];
    });
}

// A copy, since Node keeps small files in a shared pool, and the validator reads from the start of that.
const bytesOf = (file) => new Uint8Array(fs.readFileSync(file));

async function errorsIn(file) {
    const report = await validator.validateBytes(bytesOf(file), {
        maxIssues: 0,
        externalResourceFunction: async (uri) => bytesOf(path.join(path.dirname(file), decodeURIComponent(uri))),
    });
    return report.issues.messages.filter((message) => message.severity === 0);
}

async function main() {
    const files = modelsBelow(process.argv[2]);
    let failed = 0;
    for (const file of files) {
        const errors = await errorsIn(file);
        for (const error of errors.slice(0, 5)) {
            console.log(`${file}: ${error.pointer}: ${error.message}`);
        }
        failed += errors.length > 0 ? 1 : 0;
    }
    console.log(`${files.length - failed} of ${files.length} files are valid`);
    process.exitCode = failed > 0 || files.length === 0 ? 1 : 0;
}

main();
