"""Imports each flipbook under Assets into /Game/Emberkit, and makes its material.

Run it from the Unreal editor: Tools > Execute Python Script.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import unreal

HERE = Path(__file__).resolve().parent
TOOLS = unreal.AssetToolsHelpers.get_asset_tools()
EDITING = unreal.MaterialEditingLibrary


def set_properties(target: unreal.Object, **properties: Any) -> None:
    for name, value in properties.items():
        target.set_editor_property(name, value)


def import_sheet(folder: Path, sheet: dict[str, Any], destination: str) -> unreal.Texture2D:
    name = "T_" + Path(sheet["file"]).stem
    task = unreal.AssetImportTask()
    set_properties(task, filename=str(folder / sheet["file"]), destination_path=destination, destination_name=name)
    set_properties(task, automated=True, replace_existing=True)
    TOOLS.import_asset_tasks([task])
    texture = unreal.load_asset(f"{destination}/{name}")
    kinds = unreal.TextureCompressionSettings
    if sheet["float"]:
        compression = kinds.TC_HDR
    else:
        compression = kinds.TC_BC7 if sheet["srgb"] else kinds.TC_VECTOR_DISPLACEMENTMAP
    wrap = unreal.TextureAddress.TA_WRAP
    set_properties(texture, compression_settings=compression, srgb=sheet["srgb"], address_x=wrap, address_y=wrap)
    if sheet["role"] == "motion":
        set_properties(texture, mip_gen_settings=unreal.TextureMipGenSettings.TMGS_NO_MIPMAPS)
    unreal.EditorAssetLibrary.save_loaded_asset(texture)
    return texture


def make_material(name: str, book: dict[str, Any], textures: dict[str, unreal.Texture2D], destination: str) -> None:
    path = f"{destination}/M_{name}"
    if unreal.EditorAssetLibrary.does_asset_exist(path):
        unreal.log_warning(f"{path} is kept as it is; delete it and run this again to get the new values")
        return
    material = TOOLS.create_asset(f"M_{name}", destination, unreal.Material, unreal.MaterialFactoryNew())
    set_properties(material, blend_mode=unreal.BlendMode.BLEND_ALPHA_COMPOSITE, two_sided=True)
    set_properties(material, shading_model=unreal.MaterialShadingModel.MSM_UNLIT, used_with_niagara_sprites=True)

    def node(kind: str, inputs: dict[str, unreal.MaterialExpression] | None = None, **properties: Any) -> unreal.MaterialExpression:
        made = EDITING.create_material_expression(material, getattr(unreal, "MaterialExpression" + kind))
        if kind == "Custom":
            properties["inputs"] = [custom_input(pin) for pin in inputs or {}]
        set_properties(made, **properties)
        for pin, source in (inputs or {}).items():
            EDITING.connect_material_expressions(source, "", made, pin)
        return made

    def sheet(role: str) -> unreal.MaterialExpression:
        kinds = unreal.MaterialSamplerType
        kind = kinds.SAMPLERTYPE_COLOR if textures[role].get_editor_property("srgb") else kinds.SAMPLERTYPE_LINEAR_COLOR
        return node("TextureObject", texture=textures[role], sampler_type=kind)

    def parameter(title: str, value: float) -> unreal.MaterialExpression:
        return node("ScalarParameter", parameter_name=title, default_value=value)

    age = node("Add", {"A": node("ParticleRelativeTime"), "B": parameter("Age", 0.0)})
    inputs = {"Colors": sheet("color"), "Motion": sheet("motion"), "UV": node("TextureCoordinate"), "Age": age}
    for key in ["columns", "rows", "keys", "loop", "strength", "two_way", "straight"]:
        title = key.title().replace("_", "")
        inputs[title] = parameter(title, book[key])
    code = (HERE / "CustomNodes" / "Flipbook.hlsl").read_text(encoding="utf-8")
    played = node("Custom", inputs, code=code, output_type=unreal.CustomMaterialOutputType.CMOT_FLOAT4)
    color = node("ComponentMask", {"": played}, r=True, g=True, b=True, a=False)
    light = node("Multiply", {"A": color, "B": parameter("Gain", book["gain"])})
    EDITING.connect_material_property(light, "", unreal.MaterialProperty.MP_EMISSIVE_COLOR)
    alpha = node("ComponentMask", {"": played}, r=False, g=False, b=False, a=True)
    EDITING.connect_material_property(alpha, "", unreal.MaterialProperty.MP_OPACITY)
    EDITING.layout_material_expressions(material)
    EDITING.recompile_material(material)
    unreal.EditorAssetLibrary.save_loaded_asset(material)


def custom_input(name: str) -> unreal.CustomInput:
    pin = unreal.CustomInput()
    pin.set_editor_property("input_name", name)
    return pin


for settings in sorted(HERE.glob("Assets/*/settings.json")):
    flipbook = json.loads(settings.read_text(encoding="utf-8"))
    place = f"/Game/Emberkit/{settings.parent.name}"
    sheets = {sheet["role"]: import_sheet(settings.parent, sheet, place) for sheet in flipbook["sheets"]}
    make_material(settings.parent.name, flipbook, sheets, place)
